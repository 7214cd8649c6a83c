package dev.baton.console.operator;

import dev.baton.Baton;
import dev.baton.console.operator.counter.CounterOperations;
import dev.baton.console.operator.doctor.Checkup;
import dev.baton.console.operator.doctor.Doctor;
import dev.baton.console.operator.doctor.DoctorSettings;
import dev.baton.console.operator.limit.LimitOperations;
import dev.baton.console.operator.lock.FleetOperations;
import dev.baton.console.operator.lock.LockOperations;
import dev.baton.console.operator.queue.Queues;
import dev.baton.console.operator.stock.LedgerOperations;
import dev.baton.console.operator.stock.StockOperations;
import dev.baton.core.client.Client;
import dev.baton.core.store.Catalog;

/** Where an operator's questions and actions start, for the console and the command line alike. Thread-safe. */
public final class Operator {
    private final Baton baton;
    private final Catalog catalog;
    private final DoctorSettings doctorSettings;

    /** The caller closes the client. */
    public Operator(Baton baton) {
        this(baton, DoctorSettings.of(baton));
    }

    public Operator(Baton baton, DoctorSettings doctorSettings) {
        this.doctorSettings = doctorSettings;
        this.baton = baton;
        this.catalog = Client.catalogOf(baton);
    }

    /** Runs the doctor's checks, which can take some seconds. */
    public Checkup checkup() {
        return Doctor.examine(baton, catalog, doctorSettings);
    }

    public Baton baton() {
        return baton;
    }

    public Queues queues() {
        return new Queues(this);
    }

    public LockOperations locks() {
        return new LockOperations(baton, catalog);
    }

    public FleetOperations fleet() {
        return new FleetOperations(baton, catalog);
    }

    public StockOperations stock() {
        return new StockOperations(baton, catalog);
    }

    public LedgerOperations ledgers() {
        return new LedgerOperations(baton, catalog);
    }

    public Catalog catalog() {
        return catalog;
    }

    public LimitOperations limits() {
        return new LimitOperations(baton, catalog);
    }

    public CounterOperations counters() {
        return new CounterOperations(baton, catalog);
    }
}

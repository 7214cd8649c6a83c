package dev.baton.guard.queue;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.Registration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** The workers and the schedules of an application's listeners. */
public final class Workers {
    private final List<PreparedListener> prepared = new CopyOnWriteArrayList<>();
    private final List<Registration> registrations = new CopyOnWriteArrayList<>();

    /** Creates one with nothing running. */
    public Workers() {}

    /**
     * Starts some listeners. All are checked before any starts, since a worker's thread would keep a failed application
     * alive. If the application cannot go on after a failure, call {@link #stop}.
     *
     * @throws ConfigurationException that names a method which cannot work
     */
    public void start(Baton baton, List<? extends ListenerMethod> methods) {
        methods.stream().map(method -> prepare(baton, method)).toList().forEach(this::launch);
    }

    /** Returns the names of the queues whose listeners have started. */
    public List<String> queueNames() {
        return prepared.stream().map(listener -> listener.settings.queue()).toList();
    }

    /** Stops them all, and waits for the handlers that are running. The grace periods run side by side. */
    public void stop() {
        registrations.stream()
                .map(each -> CompletableFuture.runAsync(each::close, task -> new Thread(task, "baton-stop").start()))
                .toList()
                .forEach(CompletableFuture::join);
        registrations.clear();
        prepared.clear();
    }

    private PreparedListener prepare(Baton baton, ListenerMethod method) {
        try {
            ListenerSettings settings = ListenerSettings.of(method, baton);
            prepared.forEach(other -> settings.requireAgreementWith(other.settings));
            PreparedListener ready = new PreparedListener(baton, settings);
            prepared.add(ready);
            return ready;
        } catch (RuntimeException e) {
            throw method.mistake(String.valueOf(e.getMessage()), e);
        }
    }

    /** Some mistakes, such as a schedule's payload that is too large, show only now. */
    private void launch(PreparedListener listener) {
        try {
            listener.start(registrations::add);
        } catch (IllegalArgumentException e) {
            throw listener.settings.method().mistake(String.valueOf(e.getMessage()), e);
        }
    }
}

package dev.baton.cdi.quarkus;

import dev.baton.cases.GuardCases;
import dev.baton.cdi.cases.CdiOrders;
import dev.baton.guard.Plans;
import io.quarkus.arc.Unremovable;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;

/** The bean for the guards' cases. */
@Unremovable
@ApplicationScoped
class QuarkusOrders extends CdiOrders {
    @Produces
    @Named
    static Plans<String> plans() {
        return GuardCases.PLANS;
    }
}

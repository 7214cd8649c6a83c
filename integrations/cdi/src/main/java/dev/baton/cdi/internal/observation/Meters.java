package dev.baton.cdi.internal.observation;

import dev.baton.BatonListener;
import dev.baton.micrometer.BatonMetrics;
import dev.baton.queue.WorkQueue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.build.compatible.spi.Parameters;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticBeanCreator;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticComponents;
import jakarta.enterprise.inject.spi.BeanContainer;
import jakarta.inject.Singleton;
import java.util.List;

/** Makes the {@link BatonMetrics} bean, bound to the application's registries, or else to Micrometer's global one. */
public final class Meters implements SyntheticBeanCreator<BatonMetrics> {
    public Meters() {}

    static void declare(SyntheticComponents components) {
        components
                .addBean(BatonMetrics.class)
                .type(BatonMetrics.class)
                .type(BatonListener.class)
                .scope(Singleton.class)
                .createWith(Meters.class);
    }

    static void monitor(BeanContainer beans, List<WorkQueue<byte[]>> queues) {
        queues.forEach(beans.createInstance().select(BatonMetrics.class).get()::monitor);
    }

    @Override
    public BatonMetrics create(Instance<Object> beans, Parameters parameters) {
        BatonMetrics metrics = new BatonMetrics();
        Instance<MeterRegistry> registries = beans.select(MeterRegistry.class);
        if (registries.isUnsatisfied()) {
            metrics.bindTo(Metrics.globalRegistry);
        } else {
            registries.forEach(metrics::bindTo);
        }
        return metrics;
    }
}

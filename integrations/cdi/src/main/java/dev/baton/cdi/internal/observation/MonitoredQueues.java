package dev.baton.cdi.internal.observation;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.cdi.internal.DiscoveredSingleton;
import dev.baton.cdi.internal.Libraries;
import dev.baton.cdi.internal.client.Settings;
import dev.baton.queue.PayloadCodec;
import jakarta.enterprise.inject.spi.BeanContainer;
import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Stream;

/** Gives gauges to the queues of listeners, and to those of {@code baton.monitored-queues}. */
@DiscoveredSingleton
public final class MonitoredQueues {
    private final List<String> configured;
    private final BeanContainer beans;

    @Inject
    MonitoredQueues(Settings settings, BeanContainer beans) {
        this.beans = beans;
        configured = settings.list(Settings.MONITORED_QUEUES);
        if (!configured.isEmpty() && !Libraries.MICROMETER) {
            throw new ConfigurationException(
                    Settings.MONITORED_QUEUES + " would have no effect without Micrometer. Add that, or remove it");
        }
    }

    public void start(Baton baton, List<String> ofListeners) {
        if (Libraries.MICROMETER) {
            Meters.monitor(
                    beans,
                    Stream.concat(configured.stream(), ofListeners.stream())
                            .distinct()
                            .map(name -> baton.queue(name, PayloadCodec.bytes()))
                            .toList());
        }
    }
}

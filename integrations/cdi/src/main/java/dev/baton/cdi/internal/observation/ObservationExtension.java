package dev.baton.cdi.internal.observation;

import dev.baton.cdi.internal.Libraries;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.Discovery;
import jakarta.enterprise.inject.build.compatible.spi.ScannedClasses;
import jakarta.enterprise.inject.build.compatible.spi.Synthesis;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticComponents;

/** Adds the beans whose classes can be loaded only if the application has their libraries. */
public final class ObservationExtension implements BuildCompatibleExtension {
    public ObservationExtension() {}

    @Discovery
    public void addHealthCheck(ScannedClasses classes) {
        if (Libraries.HEALTH) {
            classes.add(BatonHealthCheck.class.getName());
        }
    }

    @Synthesis
    public void addMetrics(SyntheticComponents components) {
        if (Libraries.MICROMETER) {
            Meters.declare(components);
        }
    }
}

package dev.baton.console.operator.doctor;

import com.google.common.net.HostAndPort;
import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.core.client.Diagnostics;
import dev.baton.spi.Backend;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What the doctor knows and can do besides its client.
 *
 * @param accepted the risks that the applications have accepted, which are then only warnings
 * @param isCluster whether it is known to be one. Otherwise each node is asked
 * @param replicaConnector opens a backend on one replica, with the client's credentials. The doctor closes it
 */
public record DoctorSettings(
        Set<DataLoss> accepted, boolean isCluster, Optional<Function<HostAndPort, Backend>> replicaConnector) {
    /** Returns the settings for an application's own client, whose backend reaches only the primaries. */
    public static DoctorSettings of(Baton baton) {
        return new DoctorSettings(new Diagnostics(baton).acceptedLosses(), false, Optional.empty());
    }
}

package dev.baton.console.web;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import java.util.Optional;
import java.util.Set;

/**
 * The hosts under which a console's own server answers. Another site can point its name at this machine, and the browser
 * would then take the console for a part of that site. It cannot do so with {@code localhost} or with an address in numbers.
 * Any port will do, since a tunnel or a container changes it.
 *
 * @param names the other names, in lower case
 */
public record Hosts(Set<String> names, boolean isLoopbackOnly) {
    /** Returns the response to a request for any other host. */
    public Optional<ConsoleResponse> refusalOf(ConsoleRequest request) {
        return request.header("Host").filter(this::isOwn).isPresent()
                ? Optional.empty()
                : Optional.of(
                        Responses.plain(
                                Status.FORBIDDEN,
                                "The console does not answer under this host name. Use its address, or allow the name, as with --allow-host."));
    }

    private boolean isOwn(String header) {
        String host;
        try {
            host = Ascii.toLowerCase(HostAndPort.fromString(header).getHost());
        } catch (IllegalArgumentException e) {
            return false;
        }
        if (host.equals("localhost") || names.contains(host)) {
            return true;
        }
        return InetAddresses.isInetAddress(host)
                && !host.contains("%")
                && (!isLoopbackOnly || InetAddresses.forString(host).isLoopbackAddress());
    }
}

package dev.baton.tck.topology;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.SENTINEL;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.server.Certificate.LOOPBACK;
import static dev.baton.tck.server.Certificate.OTHER_HOST;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.PASSWORD;
import static dev.baton.tck.stage.Need.TLS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.ConfigurationException;
import dev.baton.Credentials;
import dev.baton.UnavailableException;
import dev.baton.spi.Endpoint;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Certificate;
import dev.baton.tck.server.Endpoints;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;

/** Connecting: passwords, databases, TLS, and servers that are not there. */
public final class ConnectionRules {
    private static final String WRONG = "not-the-passw0rd";
    // What a busy machine may add to a timeout.
    private static final Duration SLACK = Duration.ofSeconds(5);

    @Rule(
            id = "TOPO-1",
            needs = PASSWORD,
            on = {STANDALONE, SENTINEL, CLUSTER},
            text =
                    "A password may hold any character. A wrong or missing one is a ConfigurationException that shows no password.")
    void passwordsAreChecked(Stage stage) {
        Endpoint right = stage.endpoint();
        assertThat(stage.client().counter("c").add(1)).isOne();
        Endpoint wrong =
                Endpoints.copy(right).credentials(() -> Credentials.of(WRONG)).build();
        refusal(stage, wrong, Duration.ofSeconds(10))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("WRONGPASS");

        Endpoint.Builder missing = Endpoint.builder(right.topology()).name(right.name());
        right.addresses().forEach(node -> missing.address(node.getHostString(), node.getPort()));
        right.sentinelCredentials().ifPresent(missing::sentinelCredentials);
        refusal(stage, missing.build(), Duration.ofSeconds(10)).isInstanceOf(ConfigurationException.class);

        if (right.topology() == SENTINEL) {
            Endpoint wrongForSentinels = Endpoints.copy(right)
                    .sentinelCredentials(Credentials.of(WRONG))
                    .build();
            refusal(stage, wrongForSentinels, Duration.ofSeconds(10)).isInstanceOf(ConfigurationException.class);
        }
    }

    @Rule(
            id = "TOPO-2",
            needs = PASSWORD,
            on = {STANDALONE, SENTINEL, CLUSTER},
            text =
                    "A server that refuses connections, or never answers, is an UnavailableException within the call timeout. It names the address and shows no password.")
    void absentServersAreReported(Stage stage) {
        Link link = stage.link();
        link.client().close();
        String port = ":" + link.endpoint().addresses().get(0).getPort();
        for (Runnable fault : List.<Runnable>of(link::cutOff, link::stall)) {
            fault.run();
            refusal(stage, link.endpoint(), Duration.ofSeconds(1))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining(port);
            stage.await("the fault strikes", () -> link.misses().isEmpty());
            link.heal();
        }
        stage.await("no connection is left", () -> link.connections() == 0);
    }

    @Rule(
            id = "TOPO-3",
            needs = PASSWORD,
            on = {SENTINEL, CLUSTER},
            text = "A client starts although the first sentinel or seed node is down.")
    void oneAddressIsEnough(Stage stage) {
        Link link = stage.link();
        link.client().close();
        link.cutOff();
        InetSocketAddress first = stage.endpoint().addresses().get(0);
        InetSocketAddress dead = link.endpoint().addresses().get(0);
        Endpoint endpoint = Endpoints.copy(stage.endpoint(), node -> node.equals(first) ? dead : node)
                .build();
        assertThat(stage.client(endpoint, builder -> {}).counter("c").add(1)).isOne();
    }

    @Rule(
            id = "TOPO-4",
            needs = PASSWORD,
            on = {STANDALONE, SENTINEL},
            text = "A client keeps to its database, after a reconnect too.")
    void theDatabaseIsSelected(Stage stage) {
        Link link = stage.link();
        Baton client = stage.client(Endpoints.copy(link.endpoint()).database(3).build(), builder -> {});
        assertThat(client.counter("c").add(1)).isOne();
        link.cut();
        assertThat(client.counter("c").add(1)).isEqualTo(2);
        assertThat(stage.keys()).as("the keys in database 0").isEmpty();
        Endpoint third = Endpoints.copy(stage.endpoint()).database(3).build();
        assertThat((List<?>) Endpoints.command(third, "KEYS", stage.prefix() + ":v1:counter:*"))
                .isNotEmpty();
    }

    @Rule(
            id = "TOPO-5",
            needs = {OWN_SERVER, PASSWORD},
            on = {STANDALONE, SENTINEL, CLUSTER},
            text = "A client connects as its ACL user, and asks for the credentials again for each new connection.")
    void credentialsRotate(Stage stage) {
        AtomicReference<Credentials> current = new AtomicReference<>(addUser(stage, "first"));
        Baton client = stage.client(builder -> builder.credentials(current::get));
        assertThat(client.counter("c").add(1)).isOne();
        current.set(addUser(stage, "second"));
        // Deleting a user ends its connections.
        stage.deployment().dataNodes().forEach(node -> node.command("ACL", "DELUSER", "first"));
        assertThat(Load.read(stage, client.counter("c"))).isOne();
        assertThat(stage.deployment().dataNodes())
                .anyMatch(node -> node.text("CLIENT", "LIST").contains("user=second"));
    }

    private static Credentials addUser(Stage stage, String name) {
        Credentials user = Credentials.of(name, name + Server.PASSWORD);
        stage.deployment()
                .dataNodes()
                .forEach(
                        node -> node.command("ACL", "SETUSER", name, "on", ">" + user.password(), "~*", "&*", "+@all"));
        return user;
    }

    @Rule(
            id = "TOPO-6",
            needs = {TLS, PASSWORD},
            on = {STANDALONE, SENTINEL, CLUSTER},
            text = "A client reaches every node over TLS, trusting what its SSLContext trusts.")
    void tlsWorks(Stage stage) {
        Baton client = stage.client(builder -> builder.callTimeout(Duration.ofSeconds(20)));
        Stream.of("a", "b", "c", "d")
                .forEach(name -> assertThat(client.counter(name).add(1)).isOne());
    }

    @Rule(
            id = "TOPO-7",
            needs = {OWN_SERVER, TLS},
            on = {STANDALONE, SENTINEL, CLUSTER},
            text = "A client refuses a certificate that it does not trust, and a trusted one that names another host.")
    void certificatesAreVerified(Stage stage) {
        Endpoint trustsBoth = Endpoints.copy(stage.endpoint())
                .sslContext(Certificate.trust(LOOPBACK, OTHER_HOST))
                .build();
        Endpoint trustsOther = Endpoints.copy(stage.endpoint())
                .sslContext(Certificate.trust(OTHER_HOST))
                .build();
        stage.client(trustsBoth, builder -> builder.callTimeout(Duration.ofSeconds(20)))
                .close();
        refusal(stage, trustsOther, Duration.ofSeconds(3)).isInstanceOf(BatonException.class);
        stage.deployment().dataNodes().forEach(node -> node.present(OTHER_HOST));
        refusal(stage, trustsBoth, Duration.ofSeconds(3)).isInstanceOf(BatonException.class);
    }

    /** Checks that connecting fails in time and shows no password, in its causes either. */
    private static AbstractThrowableAssert<?, ? extends Throwable> refusal(
            Stage stage, Endpoint endpoint, Duration timeout) {
        long start = System.nanoTime();
        var refusal = assertThatThrownBy(
                () -> stage.client(endpoint, builder -> builder.callTimeout(timeout)), "connecting to %s", endpoint);
        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .as("the time until the error")
                .isLessThan(timeout.plus(SLACK));
        assertThat(Throwables.getStackTraceAsString(refusal.actual())).doesNotContain(WRONG, "s3cret", "s3ntinel");
        return refusal;
    }
}

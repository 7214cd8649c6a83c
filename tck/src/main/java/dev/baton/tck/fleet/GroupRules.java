package dev.baton.tck.fleet;

import static dev.baton.lock.LeaseOptions.renewing;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonClosedException;
import dev.baton.ConfigurationException;
import dev.baton.fleet.Group;
import dev.baton.fleet.Member;
import dev.baton.fleet.Membership;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockStatus;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The rules for groups, and for the labels of leases. */
public final class GroupRules {
    private static final String NAME = "crawlers";
    private static final String ODD_TEXT = "a 3:b;1=2,- {é}\n#";

    @Rule(
            id = "GROUP-1",
            on = {STANDALONE, CLUSTER},
            mostlyWaits = true,
            text =
                    "A member is listed with its id, process and metadata from its join until it leaves or its client closes,"
                            + " also if a reply is lost. Of two with one id, the later is listed. An observer is told of changes.")
    void listsMembers(Stage stage) {
        Group group = stage.client().group(NAME);
        Link link = stage.link();
        Baton other = link.client();
        link.dropReply(Aim.script("fleet/change"));
        Membership odd = other.group(NAME).join(ODD_TEXT, Map.of(ODD_TEXT, "", "", ODD_TEXT));
        Membership earlier = group.join("b", Map.of("port", "1"));
        Membership later = outcome(group.async().join("b", Map.of("port", "2")));
        assertThat(odd.isLive()).isTrue();
        assertThat(group.members())
                .extracting(Member::metadata)
                .containsExactly(Map.of(ODD_TEXT, "", "", ODD_TEXT), Map.of("port", "2"));
        assertThat(group.members())
                .extracting(Member::process)
                .containsOnly(ManagementFactory.getRuntimeMXBean().getName());
        List<List<String>> seen = new CopyOnWriteArrayList<>();
        group.observe(members -> seen.add(ids(members)));
        stage.await("the observer is told", () -> !seen.isEmpty());

        outcome(earlier.leave());
        other.close();
        assertThat(odd.isLive()).isFalse();
        assertThat(ids(outcome(group.async().members()))).containsExactly("b");
        assertThatThrownBy(() -> other.group(NAME).join("late")).isInstanceOf(BatonClosedException.class);
        stage.await("the observer is told again", () -> seen.size() > 1);
        assertThat(seen).containsExactly(List.of(ODD_TEXT, "b"), List.of("b"));

        outcome(later.leave());
        assertThat(group.members()).isEmpty();
        requireKeysExpire(stage, ofMinutes(2));
    }

    @Rule(
            id = "GROUP-2",
            mostlyWaits = true,
            text = "A member that is cut off leaves when its term ends, and knows so first. It joins again by itself.")
    void cutOff(Stage stage) {
        Link link = stage.link();
        Membership member = link.client().group(NAME, renewing(ofSeconds(1))).join("flaky");
        Group group = stage.client().group(NAME);
        link.cutOff();
        stage.await("its term ends", () -> group.members().isEmpty());
        assertThat(member.isLive()).isFalse();
        link.heal();
        stage.await("it is back", () -> member.isLive() && ids(group.members()).contains("flaky"));
    }

    @Rule(id = "GROUP-3", text = "A copy of a join that arrives after the member has left does not list it again.")
    void lateJoin(Stage stage) {
        Link link = stage.link();
        Group group = link.client(builder -> builder.callTimeout(ofSeconds(30))).group(NAME);
        Fault copy = link.copyRequest(Aim.script("fleet/change"));
        outcome(group.join("brief").leave());
        copy.release();
        assertThat(group.members()).isEmpty();
    }

    @Rule(
            id = "GROUP-4",
            text = "A group has 500 members at most. One more is refused, as are too much metadata and options that a"
                    + " member cannot keep.")
    void limits(Stage stage) {
        Baton client = stage.client(builder -> builder.callTimeout(ofSeconds(30)));
        assertThatIllegalArgumentException().isThrownBy(() -> client.group(NAME, LeaseOptions.fixedTerm(ofSeconds(5))));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> client.group(NAME, LeaseOptions.defaults().withLabel("label")));
        Group group = client.group(NAME, renewing(ofMinutes(5)));
        assertThatIllegalArgumentException().isThrownBy(() -> group.join("a", Map.of("k", "v".repeat(1024))));
        assertThatIllegalArgumentException().isThrownBy(() -> group.join("a", Map.of("k", "\ud800")));
        assertThatIllegalArgumentException().isThrownBy(() -> group.join(""));

        many(500, i -> group.async().join("member " + i));
        assertThatThrownBy(() -> group.join("one more"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("500");
        assertThat(group.members()).hasSize(500);
    }

    @Rule(
            id = "GROUP-5",
            text = "A lock's status shows the label that its holder's options give. An election refuses one.")
    void labels(Stage stage) {
        Baton client = stage.client();
        LeaseOptions options = LeaseOptions.defaults().withLabel(ODD_TEXT).withMaximumHold(ofMinutes(5));
        stage.closing(client.lock(NAME, options).acquire());
        assertThat(stage.client().lock(NAME).inspect().holders())
                .extracting(LockStatus.Holder::label)
                .containsExactly(ODD_TEXT);
        assertThatIllegalArgumentException().isThrownBy(() -> client.election(NAME, options));
    }

    private static List<String> ids(List<Member> members) {
        return members.stream().map(Member::id).toList();
    }
}

package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.calls;
import static dev.baton.tck.mutant.Mutant.script;

import dev.baton.lua.Script;
import java.util.List;

/** Mistakes in the scripts for groups, partitions, and values that are computed once. */
final class FleetMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "an observer sees other terms",
                    "ELECTION-4",
                    "append(reply, holder.id, holder.token, holder.weight)",
                    "append(reply, holder.token + 1, holder.weight)"),
            script(
                    "a member that leaves stays listed",
                    "GROUP-1 PARTITION-3",
                    "(redis.call('HDEL', roster.key, ARGV[4]) == 1)",
                    "false"),
            script("a late join runs", "GROUP-3", "if has_left or listed", "if listed"),
            script("a roster is never full", "GROUP-4", "#live >= 500", "false"),
            script("a label is not shown", "GROUP-5", "holder.expiry, holder.label)", "holder.expiry, 'someone')"),
            script(
                    "other members' partitions count as free",
                    "PARTITION-1 PARTITION-2",
                    "append(reply, member.id, member.count)",
                    "append(reply, member.id, member.id == ARGV[4] and member.count or 0)",
                    "not taken[number] and",
                    "",
                    "(taken[number] or 0) > token",
                    "false"),
            script(
                    "a member is told of a longer term than it has",
                    "GROUP-2 PARTITION-4",
                    "{0, now, 0, now + term, (",
                    "{0, now, 0, now + term + 60e6, ("),
            script(
                    "the roster keeps a member for a tenth of its term",
                    "PARTITION-11",
                    "math.max(member.expiry, roster.now + term)",
                    "roster.now + term / 10"),
            script("tokens follow the clock", "PARTITION-14", "math.max(roster.version + 1, roster.now)", "roster.now"),
            script("any number of partitions will do", "PARTITION-5", "roster.partitions ~= partitions", "false"),
            calls("a member renews its partitions three at a time", "PARTITION-6", () -> FleetMutants::repeatRenewals),
            script("a member keeps its first token", "PARTITION-7", "string.format('%d', member.stamp) .. '='", "'1='"),
            script(
                    "a renewal overlooks a lost change",
                    "PARTITION-8",
                    " or member.request <= request and member.stamp ~= stamp then",
                    " then"),
            script(
                    "a member cannot be restored",
                    "PARTITION-9 PARTITION-13 PARTITION-14",
                    "if has_left or",
                    "if action == 'restore' or has_left or"),
            script(
                    "a computed value is not stored",
                    "COMPUTE-1 COMPUTE-2 COMPUTE-4 COMPUTE-6",
                    "found.state == 'r' and action == 'store'",
                    "false"),
            script(
                    "a late copy brings a forgotten claim back",
                    "COMPUTE-3",
                    "ARGV[6] .. '.' .. string.format('%d', now)",
                    "ARGV[6]"),
            script(
                    "a claim is not extended",
                    "COMPUTE-5",
                    "redis.call('PEXPIRE', key, lifetime)\nend\nreturn {0, now, 1}",
                    "end\nreturn {0, now, 1}"));

    private FleetMutants() {}

    /** A member of PARTITION-6's fleet has 20 partitions, which makes seven calls. */
    private static Object repeatRenewals(Invocation call) {
        if (call.is("evalSha") && call.args()[0].equals(Script.FLEET_RENEW.digest())) {
            for (int i = 0; i < 6; i++) {
                call.proceed();
            }
        }
        return call.proceed();
    }
}

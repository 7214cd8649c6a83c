package dev.baton.core.common;

import com.google.common.collect.ImmutableMap;
import dev.baton.ConfigurationException;
import dev.baton.core.async.Futures;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Why an attempt got no reply from its script, and what follows from that. */
public record AttemptFailure(Throwable cause, String code) {
    // Redis 6.2 wraps an error that a script raised in text of its own, so the code may not come first.
    private static final Pattern CODE = Pattern.compile(
            "\\b(NOSCRIPT|TRYAGAIN|MOVED|ASK|LOADING|CLUSTERDOWN|MASTERDOWN"
                    + "|READONLY|REDIRECT|UNBLOCKED|BUSY|NOREPLICAS|OOM|WRONGTYPE|MISCONF|WRONGPASS|NOAUTH|NOPERM|CROSSSLOT)\\b");

    /** Baton's code for a server that has no room for another connection. */
    private static final String MAXCLIENTS = "MAXCLIENTS";

    /** Baton's code for a proxy that has lost its connection to the server, perhaps after it has passed the call on. */
    private static final String UPSTREAM = "UPSTREAM";

    /** The errors that have no code of their own, or only {@code ERR}. Those of proxies are twemproxy's and Envoy's. */
    private static final ImmutableMap<Pattern, String> CODES_BY_WORDING = ImmutableMap.of(
            Pattern.compile("Function not found"),
            "NOSCRIPT",
            Pattern.compile("^ERR max number of clients"),
            MAXCLIENTS,
            Pattern.compile("ACL failure in script|user executing the script can't"),
            "NOPERM",
            Pattern.compile("^(ERR )?(Connection (refused|timed out|reset by peer)|Broken pipe|No route to host"
                    + "|no upstream host|upstream failure)"),
            UPSTREAM);

    private static final Set<String> ROUTING = Set.of("TRYAGAIN", "MOVED", "ASK", "NOSCRIPT");
    private static final Set<String> DOWN = Set.of(
            "LOADING",
            "CLUSTERDOWN",
            "MASTERDOWN",
            "READONLY",
            "REDIRECT",
            "UNBLOCKED",
            "BUSY",
            "NOREPLICAS",
            "MISCONF",
            MAXCLIENTS,
            UPSTREAM);
    private static final Set<String> NO_WRITES = Set.of("READONLY", "NOREPLICAS", "MISCONF", "OOM");

    /** Returns the failure of an attempt that is taking too long, for this reason. */
    public static AttemptFailure delayed(String reason) {
        return of(new TimeoutException(reason));
    }

    /** Reads a backend's failure. */
    public static AttemptFailure of(Throwable failure) {
        Throwable cause = Futures.unwrap(failure);
        String error = cause instanceof ServerErrorException ? String.valueOf(cause.getMessage()) : "";
        Matcher code = CODE.matcher(error);
        return new AttemptFailure(cause, code.find() ? code.group() : codeByWording(error));
    }

    private static String codeByWording(String error) {
        return CODES_BY_WORDING.entrySet().stream()
                .filter(entry -> entry.getKey().matcher(error).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
    }

    /** Returns whether the server is up, and takes no writes from anyone. */
    public boolean isRefusalOfWrites() {
        return NO_WRITES.contains(code);
    }

    /** Returns whether the server cannot serve anyone for now. */
    public boolean isOutage() {
        return !(cause instanceof ServerErrorException || cause instanceof ConfigurationException)
                || DOWN.contains(code);
    }

    /**
     * Returns what a caller should be told after one more attempt. A backend replaces its connection after a refusal such
     * as {@code READONLY}, and an attempt that is caught by that must not hide the server's own reason.
     */
    public AttemptFailure followedBy(AttemptFailure next) {
        boolean connectionFailed = next.cause instanceof NotSentException || next.cause instanceof MaybeSentException;
        return DOWN.contains(code) && connectionFailed ? this : next;
    }

    boolean isFullMemory() {
        return code.equals("OOM");
    }

    /** Returns whether another attempt may succeed. */
    public boolean isTransient() {
        return isOutage() || ROUTING.contains(code);
    }

    /** Returns whether a copy of the call may have run, or may yet. One that {@code leavesReceipt} runs once at most. */
    public boolean mayHaveRun(boolean driverResends, boolean leavesReceipt) {
        if (cause instanceof ServerErrorException && !code.equals(UPSTREAM)) {
            // The driver may have sent an earlier copy. That would have met the same wrong type or slots. It might have
            // found memory, but this copy would then have found its receipt.
            return driverResends
                    && !code.equals("WRONGTYPE")
                    && !code.equals("CROSSSLOT")
                    && !(code.equals("OOM") && leavesReceipt);
        }
        return !(cause instanceof NotSentException);
    }

    @Override
    public String toString() {
        String advice = switch (code) {
            case "OOM" -> "the server is out of memory: ";
            case "WRONGTYPE" -> "another program has written to one of its keys: ";
            case "WRONGPASS" -> "the server rejects the user or password: ";
            case "NOAUTH" -> "the server wants a password: ";
            case "NOPERM" -> "the user's ACL forbids it: ";
            case "TRYAGAIN" -> "its Cluster slot is migrating. If that lasts, run redis-cli --cluster fix: ";
            case "MISCONF" -> "the server cannot save, so it takes no writes. Check its disk and its log: ";
            case "NOREPLICAS" -> "the server has fewer replicas than its min-replicas-to-write. Bring them back: ";
            case "READONLY" -> "the server is a replica. Unless a failover is under way, name the primary: ";
            case "CROSSSLOT" ->
                "the server does not hash a key by its first braces, so an id with { or } has led to"
                        + " another shard. Use ids without braces, or set the server's hashing policy to that of Redis Cluster: ";
            case MAXCLIENTS -> "the server has no room for a connection. Raise maxclients, or close others: ";
            case UPSTREAM -> "a proxy has lost its server: ";
            default -> "";
        };
        return advice + Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }
}

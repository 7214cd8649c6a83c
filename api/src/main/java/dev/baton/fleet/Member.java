package dev.baton.fleet;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One member of a {@link Group} or of {@link Partitions}, as others see it. Immutable. */
public final class Member {
    private final String id;
    private final String process;
    private final Map<String, String> metadata;
    private final Instant since;

    /** Creates one with a copy of this metadata. */
    public Member(String id, String process, Map<String, String> metadata, Instant since) {
        this.id = requireNonNull(id, "id");
        this.process = requireNonNull(process, "process");
        this.metadata = Collections.unmodifiableMap(new TreeMap<>(metadata));
        this.since = requireNonNull(since, "since");
    }

    /** Returns the id that it joined with. */
    public String id() {
        return id;
    }

    /** Returns its process and host, as {@code pid@host}. */
    public String process() {
        return process;
    }

    /** Returns the metadata that it joined with, such as its address. */
    public Map<String, String> metadata() {
        return metadata;
    }

    /** Returns when it joined, or last joined again, on the server's clock. */
    public Instant since() {
        return since;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Member that
                && id.equals(that.id)
                && process.equals(that.process)
                && metadata.equals(that.metadata)
                && since.equals(that.since);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, process, metadata, since);
    }

    @Override
    public String toString() {
        return metadata.isEmpty() ? id : id + " " + metadata;
    }
}

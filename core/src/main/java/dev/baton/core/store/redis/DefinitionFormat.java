package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.core.call.Route;
import dev.baton.core.store.ObjectName;
import dev.baton.limit.Limit;
import dev.baton.lua.Script;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The keys and texts of a limiter's published definitions. */
final class DefinitionFormat {
    private static final String PART = ":#definitions";

    /** So that all of a limiter's definitions fit in one reply. */
    private static final int MOST_CHARACTERS_OF_A_NAME = 100;

    private DefinitionFormat() {}

    /** No caller relies on a definition, so writing one counts as a read, and waits for no replica. */
    static Route route(Keyspace keys, ObjectName limiter, Script script, Object... args) {
        return Route.of(script, Route.Effect.READ, limiter, DirectoryFormat.keys(keys.key(limiter, "") + PART))
                .to(script, Route.Effect.READ, args);
    }

    static String format(List<Limit> limits) {
        List<String> texts = new ArrayList<>();
        for (Limit limit : limits) {
            boolean hasOwnName =
                    !limit.name().equals(Limit.parse(limit.toString()).name());
            Collections.addAll(texts, limit.toString(), hasOwnName ? shortened(limit.name()) : "");
        }
        return new String(Texts.join(texts), UTF_8);
    }

    private static String shortened(String name) {
        return name.codePointCount(0, name.length()) <= MOST_CHARACTERS_OF_A_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(0, MOST_CHARACTERS_OF_A_NAME)) + "…";
    }

    /** Gives nothing for a definition that this release cannot read. Its usage is then shown without a limit. */
    static Optional<List<Limit>> parse(byte[] definition) {
        ByteBuffer texts = ByteBuffer.wrap(definition);
        List<Limit> limits = new ArrayList<>();
        try {
            do {
                Limit limit = Limit.parse(Texts.text(texts));
                String name = Texts.text(texts);
                limits.add(name.isEmpty() ? limit : limit.withName(name));
            } while (texts.hasRemaining());
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            return Optional.empty();
        }
        return Optional.of(List.copyOf(limits));
    }
}

package dev.baton.core.store.redis;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import dev.baton.fleet.Member;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The two parts of a member's record that clients write. See {@code fleet/include/roster.lua}. */
final class RosterFormat {
    private static final String NO_HOLDINGS = "-";

    private RosterFormat() {}

    /** Returns a member's label: its id, its process, and then each key and value of its metadata, as texts. */
    static byte[] label(String id, String process, Map<String, String> metadata) {
        List<String> texts = new ArrayList<>(List.of(id, process));
        metadata.forEach((key, value) -> Collections.addAll(texts, key, value));
        return Texts.join(texts);
    }

    static Member member(byte[] label, Instant joined) {
        ByteBuffer bytes = ByteBuffer.wrap(label);
        String id = Texts.text(bytes);
        String process = Texts.text(bytes);
        Map<String, String> metadata = new HashMap<>();
        while (bytes.hasRemaining()) {
            metadata.put(Texts.text(bytes), Texts.text(bytes));
        }
        return new Member(id, process, metadata, joined);
    }

    /** Takes each partition's token. Partitions that were granted together share one, which is written once. */
    static String holdings(Map<Integer, Long> tokens) {
        Map<Long, List<Integer>> byToken = new TreeMap<>();
        tokens.forEach((partition, token) ->
                byToken.computeIfAbsent(token, absent -> new ArrayList<>()).add(partition));
        StringJoiner text = new StringJoiner(";").setEmptyValue(NO_HOLDINGS);
        byToken.forEach(
                (token, partitions) -> text.add(token + "=" + Joiner.on(',').join(partitions)));
        return text.toString();
    }

    static Map<Integer, Long> tokens(String holdings) {
        Map<Integer, Long> tokens = new TreeMap<>();
        if (!holdings.equals(NO_HOLDINGS)) {
            Splitter.on(';').withKeyValueSeparator('=').split(holdings).forEach((token, partitions) -> {
                for (String partition : Splitter.on(',').split(partitions)) {
                    tokens.put(Integer.valueOf(partition), Long.valueOf(token));
                }
            });
        }
        return tokens;
    }
}

package dev.baton.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** One node's answer to {@code CLUSTER SLOTS}. */
final class Slots {
    private static final int COUNT = 16384;

    final Set<InetSocketAddress> primaries = new HashSet<>();
    final Set<InetSocketAddress> replicas = new HashSet<>();
    private final NavigableMap<Integer, InetSocketAddress> byFirstSlot = new TreeMap<>();

    Slots(InetSocketAddress asked, List<Object> reply) {
        // A slot without an owner goes to some other node, whose reply says what is wrong.
        byFirstSlot.put(0, asked);
        for (Object entry : reply) {
            List<?> range = (List<?>) entry;
            InetSocketAddress primary = address(range.get(2), asked);
            byFirstSlot.put(((Long) range.get(0)).intValue(), primary);
            primaries.add(primary);
            range.subList(3, range.size()).forEach(replica -> replicas.add(address(replica, asked)));
        }
    }

    private static InetSocketAddress address(Object node, InetSocketAddress asked) {
        List<?> fields = (List<?>) node;
        String host = fields.get(0) instanceof byte[] bytes ? new String(bytes, UTF_8) : "";
        return InetSocketAddress.createUnresolved(
                host.isEmpty() ? asked.getHostString() : host, ((Long) fields.get(1)).intValue());
    }

    InetSocketAddress owner(byte[] key) {
        return byFirstSlot.floorEntry(slot(key)).getValue();
    }

    /** The CRC-16 (XMODEM) of the key's hash tag, or of all of it. */
    static int slot(byte[] key) {
        String text = new String(key, ISO_8859_1);
        int open = text.indexOf('{');
        int close = open < 0 ? -1 : text.indexOf('}', open);
        boolean tagged = close > open + 1;
        int crc = 0;
        for (int i = tagged ? open + 1 : 0; i < (tagged ? close : key.length); i++) {
            crc ^= (key[i] & 0xff) << 8;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ 0x1021;
            }
        }
        return crc & (COUNT - 1);
    }
}

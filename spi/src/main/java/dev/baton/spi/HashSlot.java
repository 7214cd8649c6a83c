package dev.baton.spi;

/** Says where a Redis Cluster keeps a key. */
public final class HashSlot {
    /** How many slots a Cluster has. */
    public static final int COUNT = 16_384;

    private HashSlot() {}

    /** Returns a key's slot, which is the CRC-16/XMODEM of its hash tag, or of all of it. */
    public static int of(byte[] key) {
        int open = indexOf(key, '{', 0);
        int close = indexOf(key, '}', open);
        boolean tagged = close < key.length && close > open + 1;
        int crc = 0;
        for (int i = tagged ? open + 1 : 0; i < (tagged ? close : key.length); i++) {
            int top = ((crc >> 8) ^ key[i]) & 0xFF;
            top ^= top >> 4;
            crc = (crc << 8) ^ (top << 12) ^ (top << 5) ^ top;
        }
        return crc & (COUNT - 1);
    }

    private static int indexOf(byte[] key, char wanted, int from) {
        int index = from;
        while (index < key.length && key[index] != wanted) {
            index++;
        }
        return index;
    }
}

package dev.baton.acceptance.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import dev.baton.Baton;
import dev.baton.script.LuaScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;

/**
 * Generated commands, many of them wrong, give the same replies and errors on the embedded backend as on Redis, and
 * leave the same data.
 */
class EmbeddedCommandsTest {
    private static final RedisAndEmbedded SERVERS = new RedisAndEmbedded();
    private static final LuaScript RUN = LuaScript.fromResource(EmbeddedCommandsTest.class, "run_and_describe.lua");
    private static final List<String> KEYS =
            List.of("string", "hash", "list", "list2", "set", "set2", "zset", "lex", "float");

    /** Ranges of names are defined only where all scores are equal, and Redis rounds sums of floats near 2^63. */
    private static final List<String> KEPT_APART = List.of("lex", "float");

    /** A word in lower case stands for a key or for one of its {@link #SAMPLES}. One that ends in ? may be left out. */
    private static final List<String> TEMPLATES = List.of("""
            DEL key key?; UNLINK key; EXISTS key key?; TYPE key; RENAME key key; RENAMENX key key; PERSIST key; TTL key
            PTTL key; EXPIRETIME key; PEXPIRETIME key; EXPIRE key seconds condition? condition?; PEXPIRE key millis
            EXPIREAT key epoch condition?; PEXPIREAT key epochMillis
            GET string; MGET key key; GETDEL string; GETSET string text; GETEX string expiry? PERSIST?; SETNX string text
            SET string text flag? expiry? flag?; SET string number; SETEX string seconds text; PSETEX string millis text
            MSET string text key? text?; MSETNX string text key text; INCR string; DECR string; INCRBY string number
            DECRBY string number; INCRBYFLOAT float fraction; SET float text; APPEND string text; STRLEN string
            GETRANGE string index index; SETRANGE string count text
            HSET hash text text text? text?; HSET hash text number; HMSET hash text text text?; HSETNX hash text text
            HGET hash text; HMGET hash text text; HGETALL hash; HKEYS hash; HVALS hash; HLEN hash; HEXISTS hash text
            HSTRLEN hash text; HDEL hash text text?; HINCRBY hash text number; HINCRBYFLOAT hash FLOAT fraction
            HSET hash FLOAT text; HSCAN hash 0 match?
            LPUSH list text text?; RPUSH list text text; LPUSHX list text; RPUSHX list text; LPOP list count?
            RPOP list count?; LLEN list; LINDEX list index; LRANGE list index index; LSET list index text
            LREM list index text; LTRIM list index index; LINSERT list side text text; LPOS list text
            RPOPLPUSH list list; LMOVE list list end end
            SADD set text text text?; SADD set text; SREM set text text?; SCARD set; SMEMBERS set; SISMEMBER set text
            SMISMEMBER set text text; SMOVE set set text; SUNION set set; SINTER set set; SDIFF set set?; SSCAN set 0 match?
            SUNIONSTORE set set set; SINTERSTORE set set set; SDIFFSTORE set set set; SPOP set all; SRANDMEMBER set all
            ZADD zset score text score text; ZADD zset adding? adding? score text; ZADD zset adding score text score text?
            ZINCRBY zset score text; ZREM zset text text?; ZCARD zset; ZSCORE zset text; ZMSCORE zset text text
            ZRANK zset text; ZREVRANK zset text; ZCOUNT zset bound bound; ZPOPMIN zset count?; ZPOPMAX zset count?
            ZRANGE zset index index REV? WITHSCORES?; ZRANGE zset bound bound BYSCORE REV? limit? WITHSCORES?
            ZREVRANGE zset index index WITHSCORES?; ZRANGEBYSCORE zset bound bound WITHSCORES? limit?
            ZREVRANGEBYSCORE zset bound bound limit?; ZREMRANGEBYRANK zset index index; ZREMRANGEBYSCORE zset bound bound
            ZSCAN zset 0 match?; ZADD lex 0 text 0 text; ZLEXCOUNT lex name name; ZRANGEBYLEX lex name name limit?
            ZREVRANGEBYLEX lex name name; ZRANGE lex name name BYLEX REV?; ZREMRANGEBYLEX lex name name""".split("; |\n"));

    private static final Map<String, String> SAMPLES = Map.ofEntries(
            Map.entry("text", "a|b|c|ab||é\0|7"),
            Map.entry("number", "1|-3|40|9223372036854775807|-9223372036854775808|1.5|+1|01|x"),
            Map.entry("fraction", "1|-2.5|0.25|1e2|.5|inf|nan|x|"),
            Map.entry("score", "1|2|2|-3|0|0.1|1e20|1.5e-7|inf|-inf|nan|x"),
            Map.entry("bound", "-inf|-inf|+inf|+inf|0|1|(1|2|(2|x"),
            Map.entry("name", "-|-|+|+|[a|(a|[b|(c|[|a"),
            Map.entry("index", "0|0|1|2|-1|-1|-2|9|-9|x"),
            Map.entry("count", "0|1|2|9|-1|x"),
            Map.entry("all", "0|100|x"),
            Map.entry("seconds", "#000|#000|#000|0|-1|1.5|9223372036854775807"),
            Map.entry("millis", "#000000|#000000|0|-1|x"),
            Map.entry("epoch", "90000000000|80000000000|1|0"),
            Map.entry("epochMillis", "90000000000000|1|-1"),
            Map.entry("expiry", "EX #000|px #000000|EX 0|PX -1|EX x|EX|EXAT 90000000000|PXAT 1|KEEPTTL"),
            Map.entry("condition", "NX|XX|GT|lt|SOON"),
            Map.entry("flag", "NX|xx|GET|GET|NOW"),
            Map.entry("adding", "NX|XX|GT|lt|CH|CH|INCR"),
            Map.entry("limit", "LIMIT 0 1|limit 1 2|LIMIT 1 -1|LIMIT -1 1|LIMIT 0 0|LIMIT 1|LIMIT x 1"),
            Map.entry("match", "MATCH a*|MATCH ?|MATCH [a-b]|MATCH [^a]*|MATCH \\a|COUNT 100|COUNT 0|MATCH"),
            Map.entry("side", "BEFORE|after|BESIDE"),
            Map.entry("end", "LEFT|LEFT|right|right|UP"));

    @Property(tries = 12, shrinking = ShrinkingMode.OFF)
    void repliesAndDataAreTheSame(@ForAll Random random) {
        assumeTrue(SERVERS.isRedis70(), "Other versions word their errors differently");
        String tag = "{" + UUID.randomUUID() + "}";
        List<String> keys = KEYS.stream().map(key -> tag + key).toList();
        for (int step = 1; step <= 200; step++) {
            List<String> command = generate(random, tag, step);
            int protocol = random.nextInt(4) == 0 ? 3 : 2;
            Object[] args = Stream.concat(Stream.of(protocol), command.stream()).toArray();
            assertThat(run(SERVERS.embedded, keys, args))
                    .as("%s in RESP%d", command, protocol)
                    .isEqualTo(run(SERVERS.redis, keys, args));
        }
    }

    private static String run(Baton baton, List<String> keys, Object[] args) {
        return baton.scripts().run(RUN, keys, args).asText();
    }

    private static List<String> generate(Random random, String tag, int step) {
        List<String> words = new ArrayList<>();
        for (String part : Splitter.on(' ').split(pick(random, TEMPLATES))) {
            String name = part.replace("?", "");
            if (part.endsWith("?") && random.nextBoolean()) {
                continue;
            }
            if (SAMPLES.containsKey(name)) {
                // Each step has its own expiry, so that the time between two steps decides nothing.
                String sample = pick(random, List.of(SAMPLES.get(name).split("\\|", -1)));
                words.addAll(List.of(sample.replace("#", Integer.toString(step)).split(" ")));
            } else if (name.equals("key") || KEYS.contains(name)) {
                words.add(tag + key(random, name));
            } else {
                words.add(name);
            }
        }
        if (random.nextInt(20) == 0 && words.size() > 1 && !words.get(0).matches("SPOP|SRANDMEMBER")) {
            words.remove(words.size() - 1);
        }
        return words;
    }

    /** Sometimes it is of another type. */
    private static String key(Random random, String wanted) {
        boolean any = wanted.equals("key") || (!KEPT_APART.contains(wanted) && random.nextInt(12) == 0);
        return pick(
                random,
                KEYS.stream()
                        .filter(key -> any ? !KEPT_APART.contains(key) : key.startsWith(wanted))
                        .toList());
    }

    private static String pick(Random random, List<String> options) {
        return options.get(random.nextInt(options.size()));
    }

    @AfterContainer
    static void stop() {
        SERVERS.close();
    }
}

package dev.baton.cli.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The shop's people and goods, and the dice that pick among them. */
final class Chance {
    static final List<String> SHOPPERS = List.of(
            "ada", "bashir", "chen", "dagny", "emeka", "freya", "goran", "hana", "ines", "jamal", "kaito", "lucia");
    static final List<String> TENANTS = List.of("globex", "initech", "hooli", "umbrella", "wayne", "stark");
    static final List<String> HATS = List.of("beanie", "beret", "bowler", "fedora", "panama", "sombrero", "trilby");

    private static final int ALL_PERCENT = 100;

    private Chance() {}

    static <T> T oneOf(List<T> choices) {
        return choices.get(between(0, choices.size() - 1));
    }

    static int between(int least, int most) {
        return ThreadLocalRandom.current().nextInt(least, most + 1);
    }

    static boolean percent(int percent) {
        return between(1, ALL_PERCENT) <= percent;
    }

    /** Returns from half of a time to one and a half of it. */
    static Duration around(Duration time) {
        return time.multipliedBy(between(ALL_PERCENT / 2, ALL_PERCENT * 3 / 2)).dividedBy(ALL_PERCENT);
    }

    /** Stands for work that takes about so long. */
    static void workFor(Duration time) throws InterruptedException {
        MILLISECONDS.sleep(around(time).toMillis());
    }

    /** Returns a number from 0 to {@code most} that rises and falls with the clock, so that the charts have a shape. */
    static int wave(int most, Duration period) {
        double phase = (double) (System.currentTimeMillis() % period.toMillis()) / period.toMillis();
        return (int) Math.round(most * (1 - Math.cos(2 * Math.PI * phase)) / 2);
    }
}

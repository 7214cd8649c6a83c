package dev.baton.cron;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.queue.Schedule;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.support.CronExpression;

/** Compares generated expressions with Spring's reading of them. {@code -Dbaton.cron.seed} gives other ones. */
class DialectsTest {
    private static final long SEED = Long.getLong("baton.cron.seed", 1);
    private static final int EXPRESSIONS = 3000;
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final List<String> MONTHS = List.of("jan feb mar apr may jun jul aug sep oct nov dec".split(" "));
    private static final List<String> DAYS = List.of("sun mon tue wed thu fri sat sun".split(" "));

    private final Random random = new Random(SEED);

    @Test
    void sixFieldsTickWhenSpringDoesAndAreRefusedWhereItRefuses() {
        int compared = 0;
        for (int i = 0; i < EXPRESSIONS; i++) {
            String text = String.join(
                    " ",
                    field(0, 59, List.of()),
                    field(0, 59, List.of()),
                    field(0, 23, List.of()),
                    oneOf(List.of(() -> "?", () -> "*", () -> list(this::springDayOfMonth))),
                    field(1, 12, MONTHS),
                    oneOf(List.of(() -> "?", () -> "*", () -> list(this::springDayOfWeek))));
            if (CronExpression.isValidExpression(text)) {
                compare(text, CronExpression.parse(text)::next);
                compared++;
            } else {
                assertThatIllegalArgumentException().as(text).isThrownBy(() -> CronSchedule.of(text, UTC));
            }
        }
        assertThat(compared).isGreaterThan(EXPRESSIONS / 2);
    }

    /** Unix differs from Spring in two ways: its week starts on Sunday, and two restricted day fields add up. */
    @Test
    void fiveFieldsTickWhenUnixDoes() {
        for (int i = 0; i < EXPRESSIONS; i++) {
            String time = ordered(0, 59) + " " + ordered(0, 23);
            String ofMonth = ordered(1, 31);
            String month = ordered(1, 12);
            String ofWeek = ordered(0, 6);
            String fromSunday = ofWeek.replace("*", "0-7");
            Stream<String> days = ofMonth.startsWith("*") || ofWeek.startsWith("*")
                    ? Stream.of(ofMonth + " " + month + " " + fromSunday)
                    : Stream.of(ofMonth + " " + month + " *", "* " + month + " " + fromSunday);
            List<CronExpression> parts = days.map(each -> CronExpression.parse("0 " + time + " " + each))
                    .toList();
            compare(
                    String.join(" ", time, ofMonth, month, ofWeek),
                    after -> parts.stream()
                            .map(part -> part.next(after))
                            .filter(Objects::nonNull)
                            .min(Comparator.naturalOrder())
                            .orElse(null));
        }
    }

    private void compare(String text, Function<ZonedDateTime, ZonedDateTime> reference) {
        Schedule schedule = CronSchedule.of(text, UTC);
        Instant asked = START.plusMillis(random.nextLong(1500L * 86_400_000));
        for (int i = 0; i < 8; i++) {
            Optional<Instant> expected =
                    Optional.ofNullable(reference.apply(asked.atZone(UTC))).map(ZonedDateTime::toInstant);
            assertThat(schedule.next(asked))
                    .as("%s after %s, with seed %s", text, asked, SEED)
                    .isEqualTo(expected);
            asked = expected.orElse(asked).plusSeconds(random.nextBoolean() ? 0 : random.nextInt(3 * 86_400));
        }
    }

    private String springDayOfMonth() {
        return oneOf(List.of(
                () -> item(1, 31, List.of()),
                () -> item(1, 31, List.of()),
                () -> random.nextBoolean() ? "L" : "LW",
                () -> "L-" + random.nextInt(1, 28),
                () -> random.nextInt(1, 28) + "W"));
    }

    private String springDayOfWeek() {
        return oneOf(List.of(
                () -> item(0, 7, DAYS),
                () -> item(0, 7, DAYS),
                () -> written(random.nextInt(8), 0, DAYS) + "L",
                () -> written(random.nextInt(8), 0, DAYS) + "#" + random.nextInt(1, 6)));
    }

    private String field(int least, int greatest, List<String> names) {
        return list(() -> item(least, greatest, names));
    }

    /** Now and then it is out of range, or runs backwards. */
    private String item(int least, int greatest, List<String> names) {
        int from = random.nextInt(least, greatest + 1);
        int to = random.nextInt(20) == 0 ? random.nextInt(greatest + 2) : random.nextInt(from, greatest + 1);
        String first = written(from, least, names);
        String range = oneOf(List.of(() -> "*", () -> first, () -> first + "-" + written(to, least, names)));
        return random.nextInt(3) == 0 ? range + "/" + random.nextInt(1, greatest + 2) : range;
    }

    /** Returns a valid field in the forms that every Unix cron has. */
    private String ordered(int least, int greatest) {
        return list(() -> {
            int from = random.nextInt(least, greatest + 1);
            String range = from + "-" + random.nextInt(from, greatest + 1);
            String step = "/" + random.nextInt(1, greatest);
            return oneOf(List.of(() -> "*", () -> "*" + step, () -> "" + from, () -> range, () -> range + step));
        });
    }

    private String written(int value, int least, List<String> names) {
        boolean hasName = value >= least && value - least < names.size();
        return hasName && random.nextBoolean() ? names.get(value - least) : Integer.toString(value);
    }

    private String list(Supplier<String> item) {
        return Stream.generate(item).limit(random.nextInt(4) == 0 ? 2 : 1).collect(joining(","));
    }

    private String oneOf(List<Supplier<String>> choices) {
        return choices.get(random.nextInt(choices.size())).get();
    }
}

package dev.baton.acceptance.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Durations;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class LimitAndDurationPropertiesTest {
    private static final List<String> ZONES =
            ZoneId.getAvailableZoneIds().stream().sorted().toList();

    @Test
    void anyTextGivesADurationOrIsQuotedInARefusal() {
        Typist.check(5000, typist -> {
            String text =
                    typist.jumble("1", "30", "0", ".5", "s", "ms", "m", "h", " days", "PT", "P", "999999999999999");
            try {
                Durations.parse(text);
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageStartingWith("\"" + text + "\" is not a duration");
            }
        });
    }

    @Test
    void aPrintedDurationComesBack() {
        Typist.check(2000, typist -> {
            Duration time = duration(typist);
            assertThat(Durations.parse(Durations.format(time))).isEqualTo(time);
            assertThat(Durations.parse(" " + time.toString().toLowerCase(Locale.ROOT) + "\r\n"))
                    .isEqualTo(time);
        });
    }

    @Test
    void aDurationThatIsSplitNeverPassesForAnother() {
        Typist.check(2000, typist -> {
            Duration time = duration(typist);
            String text = Durations.format(time);
            String split = new StringBuilder(text)
                    .insert(1 + typist.random.nextInt(text.length() - 1), typist.oneOf(" ", ",", "-", ":", ". "))
                    .toString();
            if (split.matches("\\d+ [a-z]+")) {
                assertThat(Durations.parse(split)).isEqualTo(time);
            } else {
                assertThatIllegalArgumentException().as(split).isThrownBy(() -> Durations.parse(split));
            }
        });
    }

    @Test
    void anyTextGivesALimitThatPrintsAsItselfOrIsQuotedInARefusal() {
        Typist.check(5000, typist -> {
            String text = typist.random.nextBoolean()
                    ? typist.damage(limit(typist).toString())
                    : typist.oneOf("100/", "1,000 per ", "")
                            + typist.jumble(
                                    "5",
                                    "s",
                                    "day",
                                    "month",
                                    " in ",
                                    "UTC",
                                    "+25:00",
                                    " burst ",
                                    " fixed",
                                    " shared",
                                    "PT",
                                    "999999999999");
            Limit limit;
            try {
                limit = Limit.parse(text);
            } catch (IllegalArgumentException e) {
                assertThat(e)
                        .hasMessageStartingWith("The limit \"" + text + "\" cannot be read: ")
                        .hasMessageNotContaining("For input");
                return;
            }
            assertThat(Limit.parse(limit.toString())).as(text).isEqualTo(limit);
        });
    }

    @Test
    void aPrintedLimitComesBackInAnyCase() {
        Typist.check(1000, typist -> {
            Limit limit = limit(typist);
            assertThat(Limit.parse(limit.toString())).isEqualTo(limit);
            assertThat(Limit.parse(limit.toString().toUpperCase(Locale.ROOT).replace(" ", "  ")))
                    .isEqualTo(limit);
        });
    }

    @Test
    void aFractionNeverPassesForAWholeNumber() {
        Typist.check(500, typist -> {
            String fraction = typist.oneOf("0,", "00,", "0_", "0.", "1.", "1, ", ",")
                    + String.format(Locale.ROOT, "%03d", typist.number(999));
            String text = typist.oneOf(fraction + "/s", "5/s burst " + fraction);
            assertThatIllegalArgumentException().as(text).isThrownBy(() -> Limit.parse(text));
        });
    }

    private static Duration duration(Typist typist) {
        return Duration.ofMillis(Long.parseLong(typist.oneOf("1", "1000", "60000", "86400000")) * typist.number(3000));
    }

    private static Limit limit(Typist typist) {
        long amount = typist.number(1_000_000);
        ZoneId zone = ZoneId.of(ZONES.get(typist.random.nextInt(ZONES.size())));
        Limit limit = switch (typist.random.nextInt(6)) {
            case 0 -> Limit.fixedWindow(amount, duration(typist));
            case 1 -> Limit.slidingWindow(amount, duration(typist));
            case 2 -> Limit.tokenBucket(amount, duration(typist));
            case 3 -> Limit.tokenBucket(amount, duration(typist)).withBurst(typist.number(amount));
            case 4 -> Limit.calendarDay(amount, zone);
            default -> Limit.calendarMonth(amount, zone);
        };
        limit = typist.random.nextBoolean() ? limit.counting(typist.oneOf("tokens", "shared", "in", "x-1_")) : limit;
        return typist.random.nextBoolean() ? limit.shared() : limit;
    }
}

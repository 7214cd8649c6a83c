package dev.baton.console.operator.limit;

import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.Survey;
import dev.baton.console.operator.limit.SubjectReport.Verdict;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.tck.server.Endpoints;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitOperationsTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final Baton baton = fixture.baton();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "50 per 100h",
                "50 per 1h sliding",
                "50 per 1h fixed counting tokens",
                "50 per month in +05:30",
                "50 per 100h shared"
            })
    void aRefusedSubjectHasItsRealUsageAndTheWaitThatItIsTold(String limit) {
        RateLimiter limiter = use("ann", 50, limit);
        SubjectReport report = report("ann");

        assertThat(report.verdict()).isEqualTo(Verdict.REFUSED);
        assertThat(figures(report)).containsExactly("50 of " + Limit.parse(limit));
        assertThat(report.unexplained()).isEmpty();
        assertThat(report.canGoOnAfter().orElseThrow())
                .isCloseTo(limiter.peek("ann").retryAfter(), ofMinutes(1));
    }

    @Test
    void aDebtIsShownInFull() {
        use("bob", 1, "10 per 10h").reserve("ann", 5).settle(30);

        assertThat(figures(report("ann"))).containsExactly("30 of 10 per 10h");
        assertThat(report("ann").canGoOnAfter().orElseThrow()).isCloseTo(ofHours(21), ofMinutes(1));
    }

    @Test
    void plansThatCountAlikeAreAllShownAndOnesThatDoNotGetNoFigure() {
        use("ann", 50, "50 per 1h sliding");
        use("bob", 1, "500 per 1h sliding");
        use("cid", 1, "50 per 1h");
        SubjectReport report = report("ann");

        assertThat(report.verdict()).isEqualTo(Verdict.DEPENDS);
        assertThat(figures(report)).containsExactlyInAnyOrder("50 of 50 per 1h sliding", "50 of 500 per 1h sliding");
        assertThat(report.otherDefinitions())
                .singleElement()
                .satisfies(other -> assertThat(other.limits()).containsExactly(Limit.parse("50 per 1h")));
        assertThat(report("nobody").verdict()).isEqualTo(Verdict.ALLOWED);
    }

    @Test
    void aLimitOfZeroNeverLetsASubjectGoOn() {
        use("ann", 1, "0/s");

        assertThat(report("ann").verdict()).isEqualTo(Verdict.REFUSED);
        assertThat(report("ann").canGoOnAfter()).isEmpty();
    }

    @Test
    void usageThatHasMovedIsReadWhereItCountsAndIsNotMovedBack() {
        use("ann", 3, "50 per 1d fixed");
        RateLimiter withShared = use("ann", 4, "50 per 1d fixed", "900 per 1d fixed shared");
        assertThat(figures(report("ann")))
                .containsExactlyInAnyOrder(
                        "7 of 50 per 1d fixed", "7 of 50 per 1d fixed", "4 of 900 per 1d fixed shared");
        assertThat(command("GET", fixture.prefix() + ":v1:limit:{api:}:#turn:f86400000:ann"))
                .isEqualTo("1");

        use("ann", 2, "50 per 1d fixed");
        assertThat(figures(report("ann"))).contains("9 of 50 per 1d fixed").doesNotContain("7 of 50 per 1d fixed");

        limits().reset("api", "ann", false);
        assertThat(withShared.peek("ann").limits())
                .extracting(each -> each.remaining())
                .containsExactly(50L, 896L);
    }

    @Test
    void usageWithNoDefinitionHasNoRemainder() {
        use("ann", 50, "50 per 1h sliding", "70 per 100h");
        forgetDefinitions();
        SubjectReport report = report("ann");

        assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(report.standings()).isEmpty();
        assertThat(report.unexplained())
                .extracting(usage -> usage.window() + " " + usage.used() + " " + usage.isUpperBound())
                .containsExactlyInAnyOrder("sliding 1h 50 false", "bucket 100h 50 true");
    }

    @ParameterizedTest
    @CsvSource({
        "50 per 1h, ann, true",
        "50 per 1h, ann, false",
        "50 per 2h sliding, ann, false",
        "50 per 1h sliding counting tokens, ann, false",
        "50 per 1h sliding shared, ann, false",
        "50 per 1h, nobody, false",
        "50 per 1h, nobody, true"
    })
    void aGivenLimitThatCountsElsewhereIsRefused(String given, String subject, boolean isPublished) {
        use("ann", 50, "50 per 1h sliding");
        if (!isPublished) {
            forgetDefinitions();
        }

        assertThatThrownBy(() -> limits().subject("api", subject, parse(given), true))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("does not match", "\"sliding 1h\"");
    }

    @Test
    void aGivenLimitOfAnotherPlanIsRefusedAndAnotherAmountIsMarked() {
        use("ann", 50, "50 per 1h sliding");
        use("bob", 1, "50 per 1h");

        assertThatThrownBy(() -> limits().subject("api", "ann", parse("50 per 1h"), true))
                .isInstanceOf(Refusal.class);
        assertThat(limits().subject("api", "ann", parse("500 per 1h sliding"), true)
                        .standings())
                .allMatch(Standing::contradictsPublished);
        assertThat(limits().subject("api", "ann", parse("50 per 1h sliding"), true)
                        .standings())
                .noneMatch(Standing::contradictsPublished);
    }

    @Test
    void givenLimitsMayHaveOneWhoseUsageHasExpiredAndMayLeaveOutTheSharedOne() {
        use("ann", 5, "50 per 1d fixed", "900 per 1d shared");
        forgetDefinitions();

        assertThat(figures(limits().subject("api", "ann", parse("50 per 1d fixed"), true)))
                .containsExactly("5 of 50 per 1d fixed");
        assertThat(figures(limits().subject("api", "ann", parse("9/s", "50 per 1d fixed"), true)))
                .containsExactly("0 of 9 per 1s", "5 of 50 per 1d fixed");
    }

    @Test
    void aResetTakesUnpublishedUsageTooAndLeavesOtherSubjects() {
        RateLimiter unpublished = use("ann", 4, "5 per 1h sliding");
        unpublished.tryAcquire("ann:2", 4);
        forgetDefinitions();
        RateLimiter published = use("ann", 4, "5 per 1d fixed");

        assertThat(limits().reset("api", "ann", false)).isTrue();

        assertThat(unpublished.peek("ann").remaining()).isEqualTo(5);
        assertThat(published.peek("ann").remaining()).isEqualTo(5);
        assertThat(unpublished.peek("ann:2").remaining()).isOne();
        assertThatThrownBy(() -> limits().reset("api", "ann", false)).isInstanceOf(Refusal.class);
    }

    @Test
    void liftingABlockKeepsTheUsageAndABlockAloneCanBeReset() {
        RateLimiter limiter = use("ann", 4, "5 per 1d fixed");
        limits().block("api", "ann", ofHours(2));
        assertThat(limits().block("api", "ann", ofHours(1))).isGreaterThan(ofHours(1));
        assertThat(report("ann").verdict()).isEqualTo(Verdict.BLOCKED);

        limits().unblock("api", "ann");
        assertThat(limiter.tryAcquire("ann").allowed()).isTrue();
        assertThat(limiter.peek("ann").remaining()).isZero();
        assertThatThrownBy(() -> limits().unblock("api", "ann")).isInstanceOf(Refusal.class);

        limits().block("unused", "ann", ofHours(1));
        limits().reset("unused", "ann", false);
        assertThat(baton.limiter("unused", parse("1/s")).peek("ann").isBlocked())
                .isFalse();
        assertThat(limits().limiter("unused").definitions()).isEmpty();
    }

    @Test
    void theSurveyFindsASharedLimitThatIsUsedUpAndBlocks() {
        use("ann", 5, "5 per 1d fixed shared").blockFor("bob", ofHours(1));
        Survey survey = limits().survey();

        assertThat(survey.concerns())
                .extracting(Concern::text)
                .containsExactly(
                        "The limit of 5 per 1d fixed shared is used up, which refuses every subject under it.",
                        "1 subject is blocked.");
        assertThat(survey.isComplete()).isTrue();
    }

    private RateLimiter use(String subject, long permits, String... limits) {
        RateLimiter limiter = baton.limiter("api", parse(limits));
        limiter.tryAcquire(subject, permits);
        expect(
                "the limits are published",
                () -> limits().limiter("api").definitions().stream()
                        .anyMatch(definition -> definition.limits().equals(parse(limits))));
        return limiter;
    }

    /** Leaves the server as a client of version 0.1 would have. */
    private void forgetDefinitions() {
        String key = fixture.prefix() + ":v1:limit:{api:}:#definitions";
        command("DEL", key, key + "-names", key + "-ends");
    }

    private Object command(String... words) {
        return Endpoints.command(fixture.servers().endpoint(), words);
    }

    private LimitOperations limits() {
        return fixture.operator().limits();
    }

    private SubjectReport report(String subject) {
        return limits().subject("api", subject, true);
    }

    private static List<Limit> parse(String... limits) {
        return Stream.of(limits).map(Limit::parse).toList();
    }

    private static List<String> figures(SubjectReport report) {
        return report.standings().stream()
                .flatMap(standing -> standing.limits().stream())
                .map(usage -> usage.used() + " of " + usage.limit())
                .toList();
    }
}

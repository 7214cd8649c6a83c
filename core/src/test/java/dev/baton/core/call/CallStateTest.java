package dev.baton.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.BatonClosedException;
import dev.baton.BatonException;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.core.common.AttemptFailure;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallStateTest {
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
        events,                          state,    may have run
        send,                            SENT,     true
        send refused,                    NOT_RUN,  false
        send lost,                       IN_DOUBT, true
        send lost send,                  RESENT,   true
        send lost send refused,          IN_DOUBT, true
        send lost send refused proof,    NOT_RUN,  false
        send lost send proof,            RESENT,   true
        send refused send refused,       NOT_RUN,  false
        """)
    void aNewCall(String events, CallState expected, boolean mayHaveRun) {
        assertThat(after(CallState.NOT_RUN, events)).isEqualTo(expected).returns(mayHaveRun, CallState::mayHaveRun);
        assertThat(after(CallState.ENDED, events)).isEqualTo(CallState.ENDED);
    }

    @Test
    void onlyACallThatCannotHaveRunDidNotHappen() {
        assertThat(failure(CallFailure.Reason.TIMED_OUT, false))
                .isInstanceOf(UnavailableException.class)
                .hasMessage("counter/write on hits at the server did not happen: it timed out after 5000 ms: silence");
        assertThat(failure(CallFailure.Reason.CLIENT_CLOSED, false)).isInstanceOf(BatonClosedException.class);
        assertThat(CallFailure.Reason.values())
                .allSatisfy(reason -> assertThat(failure(reason, true)).isInstanceOf(OutcomeUnknownException.class));
    }

    private static BatonException failure(CallFailure.Reason reason, boolean mayHaveHappened) {
        return new CallFailure(
                        "the server",
                        reason,
                        mayHaveHappened,
                        AttemptFailure.of(new TimeoutException("silence")),
                        Duration.ofSeconds(5))
                .on(Route.of(Script.COUNTER_WRITE, Route.Effect.WITH_RECEIPT, "hits", List.of("key")));
    }

    private static CallState after(CallState start, String events) {
        CallState state = start;
        for (String event : events.split(" ", -1)) {
            state = switch (event) {
                case "send" -> state.afterSending();
                case "refused" -> state.afterAttempt(false);
                case "lost" -> state.afterAttempt(true);
                case "proof" -> state.afterProofThatNoneRan();
                default -> throw new IllegalArgumentException(event);
            };
        }
        return state;
    }
}

package dev.baton.core.queue;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.core.queue.JobState.Effect;
import dev.baton.core.queue.JobState.Event;
import dev.baton.core.queue.JobState.Transition;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class JobStateTest {
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
        state,     event,                   next,      effects
        QUEUED,    THREAD_READY,            RUNNING,   RUN_HANDLER
        QUEUED,    ABANDONED,               LAST_CALL, GIVE_BACK
        QUEUED,    LOST,                    LAST_CALL, LOG_LOSS GIVE_BACK
        RUNNING,   RETURNED,                SETTLING,  SETTLE
        RUNNING,   RETURNED_AFTER_SETTLING, SETTLING,  SETTLE
        RUNNING,   EXITED,                  LAST_CALL, FAIL_FOR_EXIT
        RUNNING,   ABANDONED,               TIDYING,   TIME_TIDYING INTERRUPT
        RUNNING,   LOST,                    TIDYING,   LOG_LOSS TIME_TIDYING INTERRUPT
        TIDYING,   RETURNED,                LAST_CALL, GIVE_BACK
        TIDYING,   RETURNED_AFTER_SETTLING, LAST_CALL, SETTLE_AS_HANDLER_DID
        TIDYING,   EXITED,                  LAST_CALL, FAIL_FOR_EXIT
        TIDYING,   TIDYING_TIMED_OUT,       LAST_CALL, GIVE_BACK LEAVE_STUCK_HANDLER
        TIDYING,   ABANDONED,               TIDYING,   ''
        TIDYING,   LOST,                    TIDYING,   ''
        TIDYING,   TIMED_OUT,               TIDYING,   ''
        QUEUED,    WAITED_TOO_LONG,         LAST_CALL, LOG_BUSY_EXECUTOR GIVE_BACK
        RUNNING,   WAITED_TOO_LONG,         RUNNING,   ''
        RUNNING,   TIMED_OUT,               OVERDUE,   NOTE_TIMEOUT TIME_TIDYING INTERRUPT
        OVERDUE,   RETURNED,                LAST_CALL, FAIL_FOR_TIMEOUT
        OVERDUE,   RETURNED_AFTER_SETTLING, LAST_CALL, SETTLE_AS_HANDLER_DID
        OVERDUE,   EXITED,                  LAST_CALL, FAIL_FOR_EXIT
        OVERDUE,   TIDYING_TIMED_OUT,       LAST_CALL, FAIL_FOR_TIMEOUT LEAVE_STUCK_HANDLER
        OVERDUE,   ABANDONED,               OVERDUE,   ''
        SETTLING,  TIMED_OUT,               SETTLING,  ''
        SETTLING,  CALL_ANSWERED,           ENDED,     END
        SETTLING,  CALL_FAILED,             SETTLING,  SETTLE_AFTER_PAUSE
        SETTLING,  SETTLING_TIMED_OUT,      ENDED,     END
        SETTLING,  ABANDONED,               LAST_CALL, ''
        SETTLING,  LOST,                    SETTLING,  ''
        LAST_CALL, THREAD_READY,            LAST_CALL, ''
        LAST_CALL, RETURNED,                LAST_CALL, ''
        LAST_CALL, TIDYING_TIMED_OUT,       LAST_CALL, ''
        LAST_CALL, CALL_ANSWERED,           ENDED,     END
        LAST_CALL, CALL_FAILED,             ENDED,     END
        LAST_CALL, SETTLING_TIMED_OUT,      ENDED,     END
        """)
    void transitions(JobState state, Event event, JobState next, String effects) {
        Transition transition = state.on(event);
        assertThat(transition.next()).isEqualTo(next);
        assertThat(transition.effects().stream().map(Effect::name).collect(joining(" ")))
                .isEqualTo(effects);
    }

    @ParameterizedTest
    @EnumSource
    void nothingFollowsTheEnd(Event event) {
        assertThat(JobState.ENDED.on(event)).isEqualTo(new Transition(JobState.ENDED, List.of()));
    }
}

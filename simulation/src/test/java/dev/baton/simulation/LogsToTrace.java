package dev.baton.simulation;

import com.google.common.base.Throwables;
import dev.baton.BatonException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Puts Baton's warnings into the trace. An exception that Baton can only catch and log is a violation. */
public final class LogsToTrace implements SLF4JServiceProvider {
    /** The trace of the run that is on this thread. */
    static final ThreadLocal<Trace> CURRENT = new ThreadLocal<>();

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new TraceLogger();
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class TraceLogger extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1L;

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object[] arguments, @Nullable Throwable thrown) {
            Trace trace = CURRENT.get();
            Supplier<String> text = () -> MessageFormatter.basicArrayFormat(pattern, arguments);
            trace.add(() -> "log: " + text.get());
            trace.require(
                    thrown == null
                            || thrown instanceof BatonException
                            || Throwables.getRootCause(thrown) instanceof QueueWorkload.HandlerFailure,
                    () -> text.get() + ": " + Throwables.getStackTraceAsString(thrown));
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return false;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}

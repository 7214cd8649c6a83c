package dev.baton.cdi.internal.client;

import dev.baton.Baton;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.context.spi.AlterableContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.EventContext;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.enterprise.inject.spi.ProcessObserverMethod;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Set;

/**
 * Stops Baton when an observer fails the start. Weld SE then fires no event and destroys no bean, so the workers would go on
 * taking messages. Only a portable extension can wrap an observer. Quarkus ignores those, and destroys its beans itself.
 */
public final class FailedStartExtension implements Extension {
    /** Tells whatever works with the client in the background to stop. */
    public record StartFailed() {}

    /** For the service loader. */
    public FailedStartExtension() {}

    <T> void watch(@Observes ProcessObserverMethod<T, ?> found, BeanManager beans) {
        ObserverMethod<T> observer = found.getObserverMethod();
        if (isPartOfStart(observer)) {
            found.setObserverMethod(new Watched<>(observer, beans));
        }
    }

    private static boolean isPartOfStart(ObserverMethod<?> observer) {
        String event = observer.getObservedType().getTypeName();
        return !observer.isAsync()
                && (event.equals(Startup.class.getName())
                        || event.equals("org.jboss.weld.environment.se.events.ContainerInitialized")
                        || observer.getObservedQualifiers().contains(Initialized.Literal.APPLICATION));
    }

    /** Destroying the bean closes the client, or calls the disposer of the application's own. */
    private static void stop(BeanManager beans, Throwable failure) {
        try {
            beans.getEvent().fire(new StartFailed());
            Bean<?> client = beans.resolve(beans.getBeans(Baton.class));
            if (beans.getContext(client.getScope()) instanceof AlterableContext context) {
                context.destroy(client);
            }
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
    }

    /** CDI's configurator would be shorter, but Weld's wraps the exception that the application gets from its start. */
    private record Watched<T>(ObserverMethod<T> observer, BeanManager beans) implements ObserverMethod<T> {
        @Override
        public void notify(EventContext<T> event) {
            try {
                observer.notify(event);
            } catch (RuntimeException | Error failure) {
                stop(beans, failure);
                throw failure;
            }
        }

        @Override
        public Class<?> getBeanClass() {
            return observer.getBeanClass();
        }

        @Override
        public Bean<?> getDeclaringBean() {
            return observer.getDeclaringBean();
        }

        @Override
        public Type getObservedType() {
            return observer.getObservedType();
        }

        @Override
        public Set<Annotation> getObservedQualifiers() {
            return observer.getObservedQualifiers();
        }

        @Override
        public Reception getReception() {
            return observer.getReception();
        }

        @Override
        public TransactionPhase getTransactionPhase() {
            return observer.getTransactionPhase();
        }

        @Override
        public int getPriority() {
            return observer.getPriority();
        }
    }
}

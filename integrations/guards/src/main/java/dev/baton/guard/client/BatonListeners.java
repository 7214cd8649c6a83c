package dev.baton.guard.client;

import dev.baton.Baton;
import dev.baton.BatonListener;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client has one listener, and an application may have many. */
public final class BatonListeners {
    private static final Logger LOG = LoggerFactory.getLogger(BatonListeners.class);

    private BatonListeners() {}

    /** Has the client tell each of these in turn, even if an earlier one throws. */
    public static void register(Baton.Builder builder, List<BatonListener> listeners) {
        if (!listeners.isEmpty()) {
            builder.listener(listeners.size() == 1 ? listeners.get(0) : together(listeners));
        }
    }

    private static BatonListener together(List<BatonListener> listeners) {
        return (BatonListener) Proxy.newProxyInstance(
                BatonListener.class.getClassLoader(),
                new Class<?>[] {BatonListener.class},
                (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.invoke(listeners, arguments);
                    }
                    for (BatonListener listener : listeners) {
                        try {
                            method.invoke(listener, arguments);
                        } catch (InvocationTargetException e) {
                            LOG.warn("A listener failed", e.getCause());
                        }
                    }
                    return null;
                });
    }
}

package dev.baton.tck.mutant;

import dev.baton.spi.Backend;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A call of a sound backend's method, which a bug may change, repeat or drop. */
@SuppressWarnings({"unchecked", "ArrayRecordComponent"})
record Invocation(Backend sound, Method method, Object[] args) {
    interface Bug {
        Object apply(Invocation call);
    }

    /** Returns a backend with the abilities of the sound one, and the bug. */
    static Backend intercept(Backend sound, Bug bug) {
        return (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(),
                sound.getClass().getInterfaces(),
                (proxy, method, args) -> bug.apply(new Invocation(sound, method, args)));
    }

    boolean is(String name) {
        return method.getName().equals(name);
    }

    boolean isScript() {
        return is("eval") || is("evalSha");
    }

    List<byte[]> keys() {
        return (List<byte[]>) args[1];
    }

    List<byte[]> arguments() {
        return (List<byte[]>) args[2];
    }

    Consumer<byte[]> listener() {
        return (Consumer<byte[]>) args[1];
    }

    Invocation with(int index, Object value) {
        Object[] changed = args.clone();
        changed[index] = value;
        return new Invocation(sound, method, changed);
    }

    Object proceed() {
        try {
            return method.invoke(sound, args);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    CompletableFuture<List<Object>> send() {
        return (CompletableFuture<List<Object>>) proceed();
    }
}

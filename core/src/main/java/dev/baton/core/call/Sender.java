package dev.baton.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.core.async.Futures;
import dev.baton.core.common.AttemptFailure;
import dev.baton.lua.Library;
import dev.baton.lua.Program;
import dev.baton.lua.Script;
import dev.baton.spi.Backend;
import dev.baton.spi.FunctionCaller;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Hands one attempt to the backend: as a script, or as a function. */
public final class Sender {
    private final Backend backend;
    private final AdminCommands admin;
    private final boolean functions;

    public Sender(Backend backend, AdminCommands admin, boolean functions) {
        this.backend = backend;
        this.admin = admin;
        this.functions = functions;
    }

    /** Returns whether the driver may send a call again by itself. */
    public boolean mayResend() {
        return backend.mayResend();
    }

    /** As {@link MultiSlotCaller#connectionNumber}. It is empty for a backend that keeps to one slot for each call. */
    OptionalLong connectionNumber() {
        return backend instanceof MultiSlotCaller caller ? caller.connectionNumber() : OptionalLong.empty();
    }

    /** As {@link MultiSlotCaller#isDirect}, for a backend that has given a connection's number. */
    CompletableFuture<Boolean> isDirect() {
        return ((MultiSlotCaller) backend).isDirect();
    }

    boolean usesFunctions() {
        return functions;
    }

    /** Sends a script. {@code missing} says that the server was found not to have it. */
    CompletableFuture<List<Object>> run(Program script, boolean missing, List<byte[]> keys, List<byte[]> args) {
        try {
            if (functions && script instanceof Script own) {
                return callFunction(own, missing, keys, args);
            }
            return missing ? backend.eval(script.source(), keys, args) : backend.evalSha(script.digest(), keys, args);
        } catch (RuntimeException e) {
            return failedFuture(e);
        }
    }

    /** Sends a script that belongs to no {@link Exchange}, and sends it again if the server does not have it. */
    public CompletableFuture<List<Object>> runOwn(Script script, List<byte[]> keys, List<byte[]> args) {
        return run(script, false, keys, args)
                .exceptionallyCompose(
                        failure -> isMissing(failure) ? run(script, true, keys, args) : failedFuture(failure));
    }

    /** Reads the clock of the server that owns a key, and needs no script to be there. */
    CompletableFuture<List<Object>> readClock(String key) {
        List<byte[]> keys = List.of(key.getBytes(UTF_8));
        return functions ? runOwn(Script.CLOCK, keys, List.of()) : run(Script.CLOCK, true, keys, List.of());
    }

    /** A primary that cannot load the library matters only to the calls that go to it. */
    private CompletableFuture<List<Object>> callFunction(
            Script script, boolean missing, List<byte[]> keys, List<byte[]> args) {
        Supplier<CompletableFuture<List<Object>>> call =
                () -> ((FunctionCaller) backend).fcall(Library.function(script), keys, args);
        if (!missing) {
            return call.get();
        }
        return admin.loadLibrary()
                .handle((name, notLoaded) -> call.get()
                        .exceptionallyCompose(failure -> failedFuture(
                                notLoaded != null && isMissing(failure) ? whyMissing(notLoaded) : failure)))
                .thenCompose(reply -> reply);
    }

    private static boolean isMissing(Throwable failure) {
        return AttemptFailure.of(failure).code().equals("NOSCRIPT");
    }

    private static Throwable whyMissing(Throwable notLoaded) {
        Throwable failure = Futures.unwrap(notLoaded);
        return failure.getCause() instanceof ServerErrorException error
                ? error
                : new NotSentException(String.valueOf(failure.getMessage()), failure);
    }
}

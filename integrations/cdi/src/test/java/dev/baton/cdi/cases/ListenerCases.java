package dev.baton.cdi.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.cdi.BatonQueues;
import dev.baton.cdi.CurrentLease;
import dev.baton.cdi.Locked;
import dev.baton.cdi.QueueListener;
import dev.baton.cdi.Recurring;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.WorkQueue;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.enterprise.util.TypeLiteral;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What listeners do in every container. Nothing injects their beans, which must be kept all the same. */
public abstract class ListenerCases {
    public static final List<Class<?>> BEANS =
            List.of(Observed.class, Visit.class, Handlers.class, Stocktaking.class, Inheriting.class);

    public record Parcel(String id, List<Integer> grams) {}

    /** What the handlers have seen, and what the tests need. */
    @Singleton
    public static class Observed {
        final Set<String> events = ConcurrentHashMap.newKeySet();
        volatile ClassLoader applicationsLoader;

        @Inject
        Baton baton;

        @Inject
        BatonQueues queues;

        void start(@Observes Startup start) {
            applicationsLoader = Thread.currentThread().getContextClassLoader();
        }
    }

    @RequestScoped
    public static class Visit {
        private final String id = UUID.randomUUID().toString();

        @Inject
        Observed observed;

        String id() {
            return id;
        }

        @PreDestroy
        void end() {
            observed.events.add("ended " + id);
        }
    }

    @ApplicationScoped
    public static class Handlers {
        private final CyclicBarrier three = new CyclicBarrier(3);

        @Inject
        Observed observed;

        @Inject
        Visit visit;

        @QueueListener("json")
        Parcel merge(List<Parcel> parcels) {
            return new Parcel(
                    "all",
                    parcels.stream().flatMap(each -> each.grams().stream()).toList());
        }

        @QueueListener("scope")
        String visit(String any) {
            return visit.id();
        }

        /** A thread may have got any loader from the one that made it. */
        @QueueListener("loader")
        boolean hasApplicationsLoader(String any) {
            boolean has = Thread.currentThread().getContextClassLoader() == observed.applicationsLoader;
            Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
            return has;
        }

        @QueueListener(value = "together", concurrency = "${listeners.concurrency:3}")
        String meet(String any) throws Exception {
            three.await(30, SECONDS);
            return "met";
        }

        @QueueListener(value = "stage", firstBackoff = "1ms")
        CompletionStage<Integer> stage(Delivery<String> delivery) {
            return CompletableFuture.supplyAsync(() -> onSecondAttempt(delivery));
        }

        @QueueListener(value = "uni", firstBackoff = "1ms")
        Uni<Integer> uni(Delivery<String> delivery) {
            return Uni.createFrom()
                    .item(() -> onSecondAttempt(delivery))
                    .runSubscriptionOn(CompletableFuture::runAsync);
        }

        @QueueListener(value = "endless", timeout = "200ms", maxAttempts = "1")
        Uni<Void> endless(String any) {
            return Uni.createFrom().<Void>nothing().onCancellation().invoke(() -> observed.events.add("cancelled"));
        }

        @QueueListener("hopeless")
        void hopeless(String any) {
            throw new PermanentFailureException("No such parcel");
        }

        @QueueListener(
                value = "ticks",
                schedules = @Recurring(name = "often", every = "1s", group = "acme", payload = "{\"id\":\"tick\"}"))
        void tick(Delivery<Parcel> delivery) {
            observed.events.add(
                    delivery.payload().id() + " of " + delivery.group().orElseThrow());
        }

        private static int onSecondAttempt(Delivery<?> delivery) {
            if (delivery.attempt() == 1) {
                throw new IllegalStateException("Not yet");
            }
            return delivery.attempt();
        }
    }

    @Singleton
    public static class Stocktaking {
        @Inject
        TransactionManager transactions;

        @QueueListener("guarded")
        @Locked(key = "shelf:{shelf}")
        @Transactional
        public String count(String shelf) throws SystemException {
            return CurrentLease.get().name() + " " + (transactions.getStatus() == Status.STATUS_ACTIVE);
        }
    }

    public abstract static class Echo<T> {
        @QueueListener("inherited")
        T echo(T payload) {
            return payload;
        }
    }

    @RequestScoped
    public static class Inheriting extends Echo<Parcel> {}

    @Test
    void payloadsAndResultsAreJson() {
        assertThat(resultOf("json", "[{\"id\":\"a\",\"grams\":[1]},{\"id\":\"b\",\"grams\":[2]}]"))
                .isEqualTo("{\"id\":\"all\",\"grams\":[1,2]}");
    }

    @Test
    void queuesSendWhatAListenerOfTheSameTypeReads() {
        BatonQueues queues = observed().queues;
        WorkQueue<List<Parcel>> queue = queues.queue("json", new TypeLiteral<List<Parcel>>() {});
        assertThat(handled(queue, List.of(new Parcel("a", List.of(7)))).result(queues.codec(Parcel.class)))
                .contains(new Parcel("all", List.of(7)));
    }

    @Test
    void eachMessageHasARequestScopeOfItsOwn() {
        String first = resultOf("scope", "a");
        String second = resultOf("scope", "b");
        assertThat(first).isNotEqualTo(second);
        assertThat(observed().events).contains("ended " + first, "ended " + second);
    }

    @Test
    void eachMessageHasTheApplicationsClassLoader() {
        assertThat(List.of(resultOf("loader", "a"), resultOf("loader", "b"))).containsOnly("true");
    }

    @Test
    void messagesAreHandledAtOnceUpToTheConcurrency() {
        Stream.of("a", "b").forEach(text("together")::send);
        assertThat(resultOf("together", "c")).isEqualTo("met");
    }

    @Test
    void endOfAStageOrAUniSettlesTheMessage() {
        assertThat(resultOf("stage", "a")).isEqualTo("2");
        assertThat(resultOf("uni", "a")).isEqualTo("2");
    }

    @Test
    void timeoutCancelsAUni() {
        text("endless").send("a");
        awaitEvent("cancelled");
    }

    @Test
    void permanentFailureIsNotRetried() {
        assertThat(handled(text("hopeless"), "a").state()).isEqualTo(MessageStatus.State.DIED);
    }

    @Test
    void scheduleSendsItsPayloadInItsGroup() {
        awaitEvent("tick of acme");
    }

    @Test
    void guardsAndTransactionsApply() {
        assertThat(resultOf("guarded", "7")).isEqualTo("shelf:7 true");
    }

    @Test
    void inheritedListenerHasTheTypesOfItsBean() {
        assertThat(resultOf("inherited", "{ \"grams\": [], \"id\": \"a\" }")).isEqualTo("{\"id\":\"a\",\"grams\":[]}");
    }

    private static Observed observed() {
        return CDI.current().select(Observed.class).get();
    }

    private static void awaitEvent(String event) {
        Observed observed = observed();
        await().atMost(ofSeconds(30)).until(() -> observed.events.contains(event));
    }

    private static WorkQueue<String> text(String queue) {
        return observed().baton.queue(queue, PayloadCodec.utf8());
    }

    private static String resultOf(String queue, String payload) {
        return new String(
                handled(text(queue), payload).result(PayloadCodec.bytes()).orElseThrow(), UTF_8);
    }

    private static <T> MessageStatus handled(WorkQueue<T> queue, T payload) {
        String id = queue.offer(Message.of(payload).withResultKeptFor(ofMinutes(1)))
                .id()
                .orElseThrow();
        return queue.awaitResult(id, ofSeconds(30)).orElseThrow();
    }
}

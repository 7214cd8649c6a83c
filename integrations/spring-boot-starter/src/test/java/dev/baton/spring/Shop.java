package dev.baton.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.BatonListener;
import dev.baton.guard.Plans;
import dev.baton.guard.http.Refusal;
import dev.baton.guard.http.RefusalAnswers;
import dev.baton.limit.Limit;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.cors.CorsConfiguration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the web applications of both kinds have in common. The manual quotes it. */
@Configuration(proxyBeanMethods = false)
class Shop {
    static final String ORIGIN = "https://shop.example";

    record Payment(String item, int amount) {}

    record Receipt(int number, int amount) {}

    /** The receipts that were made, the leases that were lost, and the work that a test ends by hand. */
    static final class Work implements BatonListener {
        final Set<String> lost = ConcurrentHashMap.newKeySet();
        final AtomicInteger receipts = new AtomicInteger();
        final Map<String, CompletableFuture<Boolean>> started = new ConcurrentHashMap<>();
        final Map<String, CompletableFuture<String>> ends = new ConcurrentHashMap<>();

        @Override
        public void onLeaseLost(String name) {
            lost.add(name);
        }

        CompletableFuture<Boolean> started(String id) {
            return started.computeIfAbsent(id, unused -> new CompletableFuture<>());
        }

        CompletableFuture<String> end(String id) {
            return ends.computeIfAbsent(id, unused -> new CompletableFuture<>());
        }

        CompletableFuture<String> start(String id) {
            started(id).complete(true);
            return end(id).copy();
        }
    }

    static CorsConfiguration cors() {
        CorsConfiguration cors = new CorsConfiguration();
        cors.addAllowedOrigin(ORIGIN);
        return cors.applyPermitDefaultValues();
    }

    @Bean
    Work work() {
        return new Work();
    }

    @Bean
    Plans<String> plans() {
        Map<String, List<Limit>> byTenant = Map.of("acme", List.of(Limit.parse("3 per day")));
        return tenant -> byTenant.getOrDefault(tenant, List.of());
    }

    @Bean
    RefusalAnswers refusals() {
        return refusal -> refusal.reason() == Refusal.Reason.BODY_TOO_LARGE
                ? refusal.problem().withBody("text/plain", "Upload it first, and send its id")
                : refusal.problem();
    }

    @RestController
    static class Controller {
        private final Work work;

        Controller(Work work) {
            this.work = work;
        }

        @RequestMapping({
            "/login",
            "/user",
            "/address",
            "/address/",
            "/Address",
            "/rule/**",
            "/key",
            "/tenant",
            "/request",
            "/open",
            "/local",
            "/secured-cors"
        })
        public String hello() {
            return "hello";
        }

        @CrossOrigin(ORIGIN)
        @RequestMapping("/controller-cors")
        public String crossOrigin() {
            return "hello";
        }

        @GetMapping("/annotated")
        @RateLimited(limits = "1 per day", key = "#tenant", plans = "plans")
        public Mono<String> search(@RequestParam String tenant) {
            return Mono.just("found");
        }

        @GetMapping("/locked")
        @Locked(key = "#id", waitFor = "0")
        public Mono<String> locked(@RequestParam(required = false) String id) {
            return Mono.just("done");
        }

        @PostMapping("/receipts")
        @Idempotent(key = "#key")
        public Mono<ResponseEntity<Receipt>> receipt(
                @RequestHeader("Idempotency-Key") String key,
                @RequestHeader("Trace") String trace,
                @RequestBody Payment payment) {
            return Mono.fromSupplier(() -> pay(payment));
        }

        @PostMapping("/carts")
        @Idempotent(key = "#id")
        public Mono<ResponseEntity<String>> cart(@RequestParam String id) {
            return Mono.just(
                    ResponseEntity.ok().header("Set-Cookie", "cart=secret").body("opened"));
        }

        @RequestMapping({"/pay/now", "/pay/excluded", "/strict/now"})
        public ResponseEntity<Receipt> pay(@RequestBody Payment payment) {
            int number = work.receipts.incrementAndGet();
            return ResponseEntity.created(URI.create("/receipts/" + number))
                    .body(new Receipt(number, payment.amount()));
        }

        @PostMapping({"/pay/later", "/strict/later"})
        public Mono<String> later(@RequestParam String id) {
            return Mono.fromFuture(work.start(id));
        }

        @PostMapping("/pay/form")
        public String form(Payment payment) {
            return payment.item() + " " + work.receipts.incrementAndGet();
        }

        @PostMapping("/pay/upload")
        public String upload(@RequestPart("file") byte[] file) {
            return new String(file, UTF_8) + " " + work.receipts.incrementAndGet();
        }

        @PostMapping(path = "/pay/events", produces = "text/event-stream")
        public Flux<String> events(@RequestParam(defaultValue = "0") long apart) {
            Flux<String> events = Flux.just("receipt", "number " + work.receipts.incrementAndGet());
            return apart == 0 ? events : events.delayElements(Duration.ofMillis(apart));
        }

        @PostMapping("/pay/status")
        public ResponseEntity<Void> status(@RequestParam int code) {
            return ResponseEntity.status(code)
                    .header("Receipt", "" + work.receipts.incrementAndGet())
                    .build();
        }

        @PostMapping("/pay/locked")
        @Locked(key = "'till'", waitFor = "0")
        public Mono<String> till() {
            return Mono.just("paid");
        }

        @PostMapping("/strict/large")
        public String large() {
            return "x".repeat(2000);
        }
    }
}

package dev.baton.spring;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.ReactiveUserDetailsService;
import org.springframework.security.web.server.SecurityWebFilterChain;
import reactor.core.publisher.Mono;

/** The console on WebFlux and Reactor Netty. */
class WebFluxConsoleTest extends ConsoleContract {
    @EnableAutoConfiguration
    @EnableWebFluxSecurity
    static class Application {
        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.authorizeExchange(rules -> rules.pathMatchers(FORGOTTEN)
                            .permitAll()
                            .pathMatchers(GUARDED)
                            .hasRole("OPERATOR")
                            .anyExchange()
                            .permitAll())
                    .anonymous(Customizer.withDefaults())
                    .formLogin(Customizer.withDefaults())
                    .build();
        }

        @Bean
        ReactiveUserDetailsService users() {
            return name -> Mono.just(user(name));
        }
    }

    /** It starts Netty as {@link WebFluxTest} does, and for the same reasons. */
    @Override
    SpringApplicationBuilder application() {
        Class<?> netty = Contexts.bootClass(
                "web.embedded.netty.NettyReactiveWebServerFactory", "reactor.netty.NettyReactiveWebServerFactory");
        return new SpringApplicationBuilder(Application.class, netty)
                .web(WebApplicationType.REACTIVE)
                .properties("spring.webflux.base-path=/shop", "server.netty.max-keep-alive-requests=1");
    }
}

package dev.baton.spring.internal.console;

import com.google.common.collect.Maps;
import com.google.common.net.HttpHeaders;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.spring.internal.Libraries;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/** Serves the console on Spring MVC. */
record MvcConsole(MountedConsole console) implements HttpRequestHandler {
    private static final int HTTP_PORT = 80;
    private static final int HTTPS_PORT = 443;

    HandlerMapping mapping() {
        return new SimpleUrlHandlerMapping(Map.of(console.pattern(), this), ConsoleConfiguration.MAPPING_ORDER);
    }

    @Override
    public void handleRequest(HttpServletRequest request, HttpServletResponse response) throws IOException {
        ConsoleResponse answer = console.handle(read(request), Optional.ofNullable(request.getUserPrincipal()));
        response.setStatus(answer.status());
        answer.headers().forEach((name, value) -> {
            if (name.equalsIgnoreCase(HttpHeaders.SET_COOKIE)) {
                response.addHeader(name, value);
            } else {
                response.setHeader(name, value);
            }
        });
        response.getOutputStream().write(answer.body());
    }

    private static ConsoleRequest.Builder read(HttpServletRequest request) {
        ConsoleRequest.Builder read = ConsoleRequest.builder(
                        request.getMethod(), ServletRequestPathUtils.getCachedPathValue(request))
                .query(request.getQueryString())
                .remoteAddress(request.getRemoteAddr())
                .secure(request.isSecure());
        for (String name : Collections.list(request.getHeaderNames())) {
            Collections.list(request.getHeaders(name)).forEach(value -> read.header(name, value));
        }
        // Where Spring has applied a proxy's headers, it has also taken them away.
        read.header(HttpHeaders.X_FORWARDED_HOST, hostOf(request));
        if (request.getMethod().equals("POST")) {
            // A filter may have read the body already, as Spring Security's does to find its token.
            read.form(Maps.transformValues(request.getParameterMap(), values -> List.of(values)));
        }
        if (Libraries.WEB_SECURITY) {
            Security.addCsrfToken(request, read);
        }
        return read;
    }

    private static String hostOf(HttpServletRequest request) {
        boolean isUsualPort = request.getServerPort() == (request.isSecure() ? HTTPS_PORT : HTTP_PORT);
        return request.getServerName() + (isUsualPort ? "" : ":" + request.getServerPort());
    }

    private static final class Security {
        static void addCsrfToken(HttpServletRequest request, ConsoleRequest.Builder read) {
            if (request.getAttribute(CsrfToken.class.getName()) instanceof CsrfToken token) {
                read.applicationField(token.getParameterName(), token.getToken());
            }
        }
    }
}

package dev.baton.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The one headless browser of a JVM's tests. Selenium is told where both programs are, so it downloads nothing. */
final class Chromium {
    /** Selenium warns that it has no typed DevTools classes for this browser, and the tests need none. */
    private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

    private static ChromeDriver driver;

    private Chromium() {}

    /** Returns the browser, or skips the test where there is none. bin/test looks for the same programs. */
    static synchronized ChromeDriver driver() {
        if (driver == null) {
            Optional<File> browser = onPath("chromium", "chromium-browser", "google-chrome");
            Optional<File> chromedriver = onPath("chromedriver");
            assumeTrue(
                    browser.isPresent() && chromedriver.isPresent(), "chromium and chromedriver are not on the PATH");
            SELENIUM_LOG.setLevel(Level.SEVERE);
            driver = new ChromeDriver(
                    new ChromeDriverService.Builder()
                            .usingDriverExecutable(chromedriver.get())
                            .build(),
                    options(browser.get()));
            Runtime.getRuntime().addShutdownHook(new Thread(driver::quit));
        }
        return driver;
    }

    private static ChromeOptions options(File browser) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(browser)
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost");
        // One process for all pages, and none for the browser's own controls, halves the time that a page takes.
        options.addArguments(
                "--disable-extensions",
                "--disable-site-isolation-trials",
                "--renderer-process-limit=1",
                "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,"
                        + "ProactivelySwapBrowsingInstance,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
                        + "WebUIReloadButton,PreloadTopChromeWebUI");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root otherwise.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        return options;
    }

    private static Optional<File> onPath(String... names) {
        return Stream.of(names)
                .flatMap(name -> Splitter.on(File.pathSeparatorChar)
                        .splitToStream(System.getenv("PATH"))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .map(Path::toFile)
                .findFirst();
    }
}

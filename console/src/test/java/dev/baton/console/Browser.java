package dev.baton.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.html.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.JavascriptException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Drives a console as an operator would. Each page that it comes to is checked for markup that stored text has made. */
public final class Browser {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int DESKTOP_WIDTH = 1280;
    private static final int PHONE_WIDTH = 375;
    private static final int HEIGHT = 800;
    private static final String REFRESH_NOW = """
        if (Date.now() - (window.promptedAt ?? 0) > 200) {
          window.promptedAt = Date.now();
          document.dispatchEvent(new Event('visibilitychange'));
        }""";
    private static final String FIND_CONTROL = """
        const [label, scope, rowText] = arguments;
        const matches = (control) => [control.textContent, control.firstChild?.textContent].includes(label);
        return [...document.querySelectorAll(scope)]
          .filter((part) => part.textContent.includes(rowText))
          .flatMap((part) => [...part.querySelectorAll('a, button, summary')])
          .find(matches);""";

    /** ChromeDriver's own click makes the same checks, in a dozen calls to the browser. */
    private static final String CLICK = """
        const [control] = arguments;
        control.scrollIntoView({ block: 'center', inline: 'center' });
        const box = control.getBoundingClientRect();
        const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        if (control.disabled || !control.contains(onTop)) {
          throw new Error(`${control.outerHTML} is disabled, hidden or covered`);
        }
        control.focus();
        control.click();""";

    private final ChromeDriver driver = Chromium.driver();
    private final URI console;
    private final Runnable forgetReads;

    Browser(URI console, Runnable forgetReads) {
        this.console = console;
        this.forgetReads = forgetReads;
        resize(DESKTOP_WIDTH);
    }

    /** Opens a page, which is read anew from the server. */
    public Browser open(Link link) {
        forgetReads.run();
        driver.get(console.resolve(link.href()).toString());
        return checked();
    }

    public Browser reload() {
        forgetReads.run();
        driver.navigate().refresh();
        return checked();
    }

    /** Returns the text of the page, without its frame. */
    public String text() {
        return text("main");
    }

    /** Returns the text of what a CSS selector finds, with one space for each run of white space. */
    public String text(String selector) {
        return String.join(" ", texts(selector));
    }

    public List<String> texts(String selector) {
        List<?> found = (List<?>) script(
                "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText ?? e.textContent)",
                selector);
        return found.stream()
                .map(text -> text.toString().replaceAll("\\s+", " ").strip())
                .toList();
    }

    /** Returns the text of each row of the page's tables, with a space between the cells. */
    public List<String> rows() {
        return texts("main tbody tr");
    }

    /** Returns the figure on the tile with a label. */
    public String tile(String label) {
        return texts(".tile-value").get(texts(".tile-label").indexOf(label));
    }

    /** Clicks the link, tab or filter's button with this text, in the page or else in the menu. */
    public Browser follow(String label) {
        forgetReads.run();
        WebElement control = control(label, "main", "");
        WebElement clicked = control != null ? control : required(label, "body", "");
        return navigate(clicked::click);
    }

    /** Types into the field with a name, in the open question or else in the page, in place of what it holds. */
    public Browser type(String name, String value) {
        String scope = isAsking() ? "dialog" : "main";
        WebElement field = driver.findElement(By.cssSelector(scope + " [name='" + name + "']:not([type=hidden])"));
        if (field.getTagName().equals("select")) {
            field.findElement(By.cssSelector("option[value='" + value + "']")).click();
        } else {
            // As a paste, since each key would be drawn by itself.
            script(CLICK + "control.select();", field);
            driver.executeCdpCommand("Input.insertText", Map.of("text", value));
        }
        return this;
    }

    /** Ticks the first row that has some text. */
    public Browser tick(String rowText) {
        Object checkbox = script(
                "return [...document.querySelectorAll('main tbody tr')]"
                        + ".find((row) => row.textContent.includes(arguments[0]))?.querySelector('input')",
                rowText);
        assertThat(checkbox)
                .as("a checkbox in a row with %s, among %s", rowText, rows())
                .isNotNull();
        script(CLICK, checkbox);
        return this;
    }

    public Browser tickAll() {
        click(".select-all");
        return this;
    }

    /** Presses the first button with a label, and waits for its question. */
    public Browser press(String label) {
        return ask(required(label, "main", ""));
    }

    /** Presses a button in the first row that has some text, and waits for its question. */
    public Browser pressInRow(String rowText, String label) {
        return ask(required(label, "main tbody tr", rowText));
    }

    /** Returns the text of the open question. */
    public String question() {
        return text("dialog[open]");
    }

    /** Says yes to the open question. Returns the outcome once the page shows the change, or else the failure. */
    public String confirm() {
        click("dialog .primary");
        String answers = "#toast, dialog[open] .form-error";
        await(() -> !text(answers).isBlank());
        String answer = text(answers).strip();
        checked();
        return answer;
    }

    public Browser cancel() {
        click("dialog .cancel");
        return this;
    }

    /** Presses keys, wherever the focus is. */
    public Browser keys(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
        return this;
    }

    /** Makes the open page refresh itself now, and waits until the assertion holds. */
    public void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(PATIENCE)
                .untilAsserted(() -> {
                    forgetReads.run();
                    script(REFRESH_NOW);
                    assertion.run();
                });
    }

    /** Checks that at a phone's width the open page needs no sideways scrolling, and that a row's cells line up. */
    public Browser assertFitsPhone() {
        resize(PHONE_WIDTH);
        Object tooWide = script("return [document.documentElement, ...document.querySelectorAll('.table-scroll')]"
                + ".filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.nodeName + ' ' + e.scrollWidth)");
        Object indented = script("return [...document.querySelectorAll('main td')]"
                + ".filter((cell) => getComputedStyle(cell).paddingLeft !== '0px').map((cell) => cell.textContent)");
        resize(DESKTOP_WIDTH);
        assertThat((List<?>) indented).as("the cells that are out of line").isEmpty();
        assertThat((List<?>) tooWide)
                .as("what is too wide on " + driver.getCurrentUrl())
                .isEmpty();
        return this;
    }

    /** With {@code -Dbaton.console.screenshots=FOLDER}, saves the open page at both widths and in both themes. */
    public Browser screenshots(String name) {
        String folder = System.getProperty("baton.console.screenshots");
        if (folder != null) {
            for (String theme : List.of("dark", "light")) {
                script("document.documentElement.dataset.theme = arguments[0]", theme);
                screenshot(PHONE_WIDTH, Path.of(folder, name + "-phone-" + theme + ".png"));
                screenshot(DESKTOP_WIDTH, Path.of(folder, name + "-" + theme + ".png"));
            }
        }
        return this;
    }

    public Object script(String source, Object... arguments) {
        return driver.executeScript(source, arguments);
    }

    public ChromeDriver driver() {
        return driver;
    }

    /** Does what leads to another page, and waits for that page. */
    public Browser navigate(Runnable step) {
        script("window.isOldPage = true");
        step.run();
        await(() -> script("return !window.isOldPage && document.readyState === 'complete'")
                .equals(true));
        return checked();
    }

    /** Leaves the console, and fails if its script has failed or its content security policy was broken. */
    void leave() {
        driver.get("about:blank");
        assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
                .map(LogEntry::getMessage)
                .filteredOn(message -> !message.contains("Failed to load resource"))
                .isEmpty();
    }

    private Browser ask(WebElement button) {
        script(CLICK, button);
        await(() -> isAsking() || !text("#toast.tone-bad").isEmpty());
        assertThat(isAsking()).as("a question, and not: " + text("#toast")).isTrue();
        return checked();
    }

    private void click(String selector) {
        script(CLICK, script("return document.querySelector(arguments[0])", selector));
    }

    private boolean isAsking() {
        return !texts("dialog[open]").isEmpty();
    }

    private WebElement control(String label, String scope, String rowText) {
        return (WebElement) script(FIND_CONTROL, label, scope, rowText);
    }

    private WebElement required(String label, String scope, String rowText) {
        WebElement control = control(label, scope, rowText);
        assertThat(control)
                .as(() -> "\"" + label + "\" on a page that says: " + text())
                .isNotNull();
        return control;
    }

    private Browser checked() {
        assertThat(texts("body script, body img:not(.brand img), main[data-status='500']"))
                .as("elements that stored text has made, or a failure of the console")
                .isEmpty();
        return this;
    }

    private static void await(BooleanSupplier condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .ignoreExceptionsInstanceOf(JavascriptException.class)
                .until(condition::getAsBoolean);
    }

    private void resize(int width) {
        resize(width, HEIGHT);
    }

    private void resize(int width, long height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private void screenshot(int width, Path file) {
        resize(width);
        resize(width, Math.min(3 * HEIGHT, (Long) script("return document.documentElement.scrollHeight")));
        Object image =
                driver.executeCdpCommand("Page.captureScreenshot", Map.of()).get("data");
        resize(width);
        try {
            Files.createDirectories(file.getParent());
            Files.write(file, Base64.getDecoder().decode(image.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

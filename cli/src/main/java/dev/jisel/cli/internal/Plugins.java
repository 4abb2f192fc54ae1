package dev.jisel.cli.internal;

import dev.jisel.codegen.spi.Target;
import dev.jisel.ir.InputError;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;

/**
 * {@code --plugin JAR}, which every command takes. While this is open, the thread finds the targets in those jars too.
 */
final class Plugins implements AutoCloseable {
    private final ClassLoader previous = Thread.currentThread().getContextClassLoader();
    private final URLClassLoader loader;

    /** Takes the option out of a command line, and returns its values. */
    static List<String> extract(List<String> words) throws UsageError {
        List<String> jars = new ArrayList<>();
        for (ListIterator<String> rest = words.listIterator(); rest.hasNext(); ) {
            String[] option = rest.next().split("=", 2);
            if (option[0].equals("--")) {
                break;
            }
            if (option[0].equals("--plugin") || option[0].equals("-plugin")) {
                rest.remove();
                if (option.length == 2) {
                    jars.add(option[1]);
                } else if (rest.hasNext()) {
                    jars.add(rest.next());
                    rest.remove();
                } else {
                    throw new UsageError("--plugin needs a jar");
                }
            }
        }
        return jars;
    }

    /**
     * Loads the jars.
     *
     * @throws InputError if one cannot be read, or has no target that can be loaded
     */
    Plugins(List<String> jars) {
        loader = new URLClassLoader(jars.stream().map(Plugins::locate).toArray(URL[]::new), previous);
        try {
            ServiceLoader.load(Target.class, loader).forEach(Target::architectures);
        } catch (ServiceConfigurationError | LinkageError error) {
            throw new InputError("cannot load a target from " + String.join(" or ", jars) + ": " + error.getMessage());
        }
        Thread.currentThread().setContextClassLoader(loader);
    }

    private static URL locate(String name) {
        String services = "META-INF/services/" + Target.class.getName();
        try (JarFile jar = new JarFile(name)) {
            if (jar.getEntry(services) == null) {
                throw new InputError("the plugin " + name + " names no target; it needs the file " + services);
            }
            return new File(name).toURI().toURL();
        } catch (IOException error) {
            throw new InputError("cannot read the plugin " + name + ": "
                    + (new File(name).exists() ? "it is not a jar" : "no such file"));
        }
    }

    @Override
    public void close() throws IOException {
        Thread.currentThread().setContextClassLoader(previous);
        loader.close();
    }
}

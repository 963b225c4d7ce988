package jdk.test.lib.helpers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

// Stands in for the class of the JDK's test library: it copies one class to the working folder.
public class ClassFileInstaller {
    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[0].replace('.', '/') + ".class");
        Files.createDirectories(file.getParent());
        Files.copy(ClassFileInstaller.class.getResourceAsStream("/" + file), file,
                   StandardCopyOption.REPLACE_EXISTING);
    }
}

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.jisel</groupId>
  <artifactId>jisel</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>A compiler back end for LLVM IR, in pure Java</description>

  <modules>
    <module>ir</module>
    <module>interp</module>
    <module>mir</module>
    <module>calllowering</module>
    <module>irtranslator</module>
    <module>legalizer</module>
    <module>regbank</module>
    <module>isel</module>
    <module>dag</module>
    <module>regalloc</module>
    <module>mc</module>
    <module>dwarf</module>
    <module>codegen</module>
    <module>testkit</module>
    <module>compare</module>
    <module>targets/x86</module>
    <module>targets/riscv</module>
    <module>targets/aarch64</module>
    <module>targets/avr</module>
    <module>cli</module>
    <module>benchmark</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <tests.options/>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.20</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <compilerArgs>
              <!-- Concatenation through invokedynamic costs a cold JVM tens of milliseconds. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <!-- No test runs long enough for the JVM's optimizing compiler to pay. -->
            <argLine>-XX:TieredStopAtLevel=1 ${tests.options}</argLine>
            <properties>
              <configurationParameters>
                jqwik.database =
                jqwik.reporting.onlyfailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The module jit needs java.lang.foreign. All other modules stay fit for Java 17. -->
    <profile>
      <id>jit</id>
      <activation>
        <jdk>[22,)</jdk>
      </activation>
      <modules>
        <module>jit</module>
      </modules>
      <properties>
        <maven.compiler.release>17</maven.compiler.release>
        <tests.options>--enable-native-access=ALL-UNNAMED</tests.options>
      </properties>
    </profile>
    <!-- What uses the module jit, and is not needed by the launcher. -->
    <profile>
      <id>jit-users</id>
      <activation>
        <jdk>[22,)</jdk>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <modules>
        <module>examples/sprout</module>
        <module>benchmark/jit</module>
      </modules>
    </profile>
    <!-- The examples are projects of their own. With this profile, they are built against this build's jars. -->
    <profile>
      <id>examples</id>
      <modules>
        <module>examples/far-pointers</module>
        <module>examples/toy</module>
      </modules>
    </profile>
    <!-- The formatter check, Error Prone and NullAway. The launcher builds with -Dquick, which leaves them out. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Xlint:rawtypes,unchecked</arg>
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.jisel</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.jisel</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <palantirJavaFormat>
                  <version>2.103.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
      <properties>
        <!-- Tables are indexed by opcode ordinal, and interned objects are compared by identity, both for speed. -->
        <errorprone.flags>-Xep:EnumOrdinal:OFF -Xep:ReferenceEquality:OFF</errorprone.flags>
      </properties>
    </profile>
  </profiles>
</project>

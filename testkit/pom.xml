<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jisel</groupId>
    <artifactId>jisel</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>jisel-testkit</artifactId>
  <description>Runs generated code, and checks a target</description>

  <dependencies>
    <dependency>
      <groupId>dev.jisel</groupId>
      <artifactId>jisel-codegen</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.jisel</groupId>
      <artifactId>jisel-interp</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.opentest4j</groupId>
      <artifactId>opentest4j</artifactId>
      <version>1.3.0</version>
      <!-- It comes with the test framework of whoever skips a test. -->
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
      <version>1.9.3</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>

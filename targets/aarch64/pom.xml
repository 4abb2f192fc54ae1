<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jisel</groupId>
    <artifactId>jisel</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>jisel-aarch64</artifactId>
  <description>The AArch64 target</description>

  <dependencies>
    <dependency>
      <groupId>dev.jisel</groupId>
      <artifactId>jisel-codegen</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.jisel</groupId>
      <artifactId>jisel-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

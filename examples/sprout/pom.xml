<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <!-- The parent gives only the versions of the plugins, JUnit and the lint. -->
  <parent>
    <groupId>dev.jisel</groupId>
    <artifactId>jisel</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <groupId>dev.jisel.examples</groupId>
  <artifactId>sprout</artifactId>
  <description>A small dynamic language with an interpreter and a speculating compiler</description>

  <properties>
    <maven.compiler.release>22</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jisel</groupId>
      <artifactId>jisel-jit</artifactId>
      <version>${project.parent.version}</version>
    </dependency>
  </dependencies>
</project>

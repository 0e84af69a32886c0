<?xml version="1.0" encoding="UTF-8"?>
<!-- tenon-VERSION-bin.tar.gz: all that a machine with only Java 17 or later needs. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>bin</id>
  <formats><format>tar.gz</format></formats>
  <files>
    <file><source>bin/tenon</source><outputDirectory>bin</outputDirectory><fileMode>0755</fileMode></file>
    <file><source>bin/archive-classes</source><outputDirectory>bin</outputDirectory><fileMode>0755</fileMode></file>
    <file><source>${project.build.directory}/tenon.jar</source><outputDirectory>lib</outputDirectory><fileMode>0644</fileMode></file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/hadoop-client</directory>
      <outputDirectory>lib/hadoop</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <includes>
        <include>README.md</include>
        <include>bin/common.sh</include>
        <include>bin/class-archive.hql</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <include>yarn-conf/**</include>
      </includes>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
</assembly>

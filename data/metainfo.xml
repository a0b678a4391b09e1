<?xml version="1.0" encoding="UTF-8"?>
<!-- The store text of an unbranded build. The German and Chinese are model-translated. -->
<component type="desktop-application">
  <id>io.github.slipway.Launcher</id>
  <name>Slipway</name>
  <summary>Install, update and repair a game</summary>
  <summary xml:lang="de">Ein Spiel installieren, aktualisieren und reparieren</summary>
  <summary xml:lang="zh-CN">安装、更新和修复游戏</summary>
  <description>
    <p>
      Slipway keeps a game up to date from any web host. It asks before it downloads, fetches only
      what changed, and repairs damaged files without touching your saves. Open a game file from a
      studio, or try the demo that comes with it.
    </p>
    <p xml:lang="de">
      Slipway hält ein Spiel über einen beliebigen Webserver aktuell. Es fragt vor dem
      Herunterladen, lädt nur Änderungen und repariert beschädigte Dateien, ohne Spielstände
      anzutasten. Öffnen Sie die Spieldatei eines Studios oder testen Sie die mitgelieferte Demo.
    </p>
    <p xml:lang="zh-CN">Slipway 可通过任意网站主机让游戏保持最新。它会在下载前征求同意，只获取有变化的内容，并在不影响存档的前提下修复损坏的文件。打开工作室提供的游戏文件，或试玩自带的演示游戏。</p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <content_rating type="oars-1.1"/>
  <provides>
    <binary>slipway</binary>
    <binary>slipway-launcher</binary>
  </provides>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
    <control>touch</control>
  </supports>
  <requires>
    <display_length compare="ge">360</display_length>
  </requires>
</component>

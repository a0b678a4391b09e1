<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <!-- Relocatable: each game has its own, at /APP/ID/games/GAME-ID/. -->
  <schema id="io.github.slipway.Launcher">
    <key name="speed-limit" type="d">
      <range min="0" max="1000"/>
      <default>0</default>
      <summary>Download speed limit</summary>
      <description>In megabytes a second, or 0 for none. It applies at once.</description>
    </key>
    <key name="launch-options" type="s">
      <default>""</default>
      <summary>Launch options</summary>
      <description>Arguments for the game, quoted as in a shell. %command% stands for the game’s own command.</description>
    </key>
    <key name="start-when-ready" type="b">
      <default>false</default>
      <summary>Start the game as soon as it is up to date</summary>
    </key>
  </schema>
</schemalist>

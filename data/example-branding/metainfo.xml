<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>com.example.Starfall</id>
  <name>Starfall</name>
  <summary>Catch the stars before they hit the ground</summary>
  <description>
    <p>
      The sky is falling over a quiet valley, and you have a net. Run, jump and glide through a
      hundred nights to put every constellation back where it belongs.
    </p>
  </description>
  <url type="homepage">https://example.com/starfall</url>
  <categories>
    <category>Game</category>
    <category>ArcadeGame</category>
  </categories>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>LicenseRef-proprietary</project_license>
  <content_rating type="oars-1.1"/>
</component>

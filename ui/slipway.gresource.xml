<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/slipway/Launcher">
    <file>card-row.ui</file>
    <file>menu.ui</file>
    <file>page.ui</file>
    <file>preferences.ui</file>
    <file>status-bar.ui</file>
    <file>style.css</file>
    <file>welcome.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>

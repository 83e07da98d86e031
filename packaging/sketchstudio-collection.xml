<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sketchstudio-collection">
    <comment>Sketch collection</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="sketchstudio"/>
    <glob pattern="*.sketches"/>
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="SKST"/>
      </match>
    </magic>
  </mime-type>
</mime-info>

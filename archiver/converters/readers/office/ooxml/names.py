"""Office Open XML's namespaces, each as lxml writes it before a local name."""

_OPENXML = "{http://schemas.openxmlformats.org/%s}"

W = _OPENXML % "wordprocessingml/2006/main"
P = _OPENXML % "presentationml/2006/main"
A = _OPENXML % "drawingml/2006/main"
CHART = _OPENXML % "drawingml/2006/chart"
DIAGRAM = _OPENXML % "drawingml/2006/diagram"
WP = _OPENXML % "drawingml/2006/wordprocessingDrawing"
M = _OPENXML % "officeDocument/2006/math"
R = _OPENXML % "officeDocument/2006/relationships"
MC = _OPENXML % "markup-compatibility/2006"
CHART_2014 = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
VML = "{urn:schemas-microsoft-com:vml}"

OFF = ("0", "false", "off")
ON = ("1", "true", "on")

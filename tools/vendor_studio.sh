#!/bin/sh
# Rebuilds ruleengine/studio/static/vendor. It needs Node and npm, which users of the studio don't.
set -eu
vendor=$(cd "$(dirname "$0")/../ruleengine/studio/static/vendor" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

npm install --silent --prefix . esbuild@0.28.2 echarts@6.1.0 preact@11.3.0 @preact/signals@2.12.0 \
    @preact/signals-core@1.15.0 htm@3.1.1 @fontsource-variable/inter@5.3.2

cat > echarts.js <<'END'
import { use } from "echarts/core";
import { BarChart, LineChart } from "echarts/charts";
import { GridComponent, LegendScrollComponent, MarkLineComponent, TooltipComponent } from "echarts/components";
import { SVGRenderer } from "echarts/renderers";
use([BarChart, LineChart, GridComponent, LegendScrollComponent, MarkLineComponent, TooltipComponent, SVGRenderer]);
export { init } from "echarts/core";
END
cat > preact.js <<'END'
export { render } from "preact";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export { batch, computed, effect, signal } from "@preact/signals";
export { html } from "htm/preact";
END
npx esbuild echarts.js preact.js --bundle --minify --format=esm --target=es2022 --legal-comments=none \
    --banner:js='/* Licences: see LICENSES.txt */' --outdir="$vendor"

cd node_modules
cp @fontsource-variable/inter/files/inter-latin-wght-normal.woff2 "$vendor/inter.woff2"
tail -n +1 echarts/LICENSE echarts/NOTICE echarts/licenses/LICENSE-d3 zrender/LICENSE tslib/LICENSE.txt preact/LICENSE \
    @preact/signals/LICENSE @preact/signals-core/LICENSE htm/LICENSE @fontsource-variable/inter/LICENSE \
    | tr -d '\r' > "$vendor/LICENSES.txt"

"""The peer in `benchmarks.heights`: GDAL's viewshed, run by whichever Python has GDAL.

Each line of input names a file of heights and some origins. The answer is the processor time.
"""

import json
import sys
from time import process_time

import numpy as np
from osgeo import gdal  # type: ignore[import-not-found]

EYES_M = 1.6


def main() -> None:
    gdal.UseExceptions()
    print(json.dumps(gdal.__version__), flush=True)
    for line in sys.stdin:
        file, mode, origins = json.loads(line)
        metres = np.load(file)
        raster = gdal.GetDriverByName("MEM").Create("", *metres.shape[::-1], 1, gdal.GDT_Float64)
        raster.SetGeoTransform((0, 1, 0, 0, 0, 1))
        band = raster.GetRasterBand(1)
        band.WriteArray(metres)
        values = EYES_M, EYES_M, 1, 0, 0, -1, 0, getattr(gdal, f"GVM_{mode}"), 0
        began = process_time()
        for x, y in origins:
            gdal.ViewshedGenerate(band, "MEM", "", [], x + 0.5, y + 0.5, *values)
        print(process_time() - began, flush=True)


if __name__ == "__main__":
    main()

"""The Debian package, unpacked away from the checkout."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import program

BUILD = Path(program.POTLUCK).parent
CONSUMER = """
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C CXX)
find_package(potluck CONFIG REQUIRED)
add_executable(example ${CMAKE_PREFIX_PATH}/share/doc/potluck/examples/example.cc)
target_link_libraries(example PRIVATE potluck::client)
"""


class PackageTest(unittest.TestCase):
    def run_here(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_it_trains_and_serves_and_another_project_links_its_client(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.run_here("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("potluck_*.deb")
        self.assertIn("librocksdb", self.run_here("dpkg-deb", "--field", package, "Depends"))
        self.run_here("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root" / "usr"
        for file in ("lib/systemd/system/potluck-train.timer", "share/potluck/proto/potluck/v1"):
            self.assertTrue((prefix / file).exists(), file)

        installed = os.fspath(prefix / "bin" / "potluck")
        self.assertIn("lib/potluck/libstdc++", self.run_here("ldd", installed))
        program.write_tables(self.folder / "data")
        self.run_here(installed, "train", "data", "--store", "store")
        with mock.patch.object(program, "POTLUCK", installed):
            server = program.Server(self.folder / "store")
        self.addCleanup(server.kill)

        (self.folder / "CMakeLists.txt").write_text(CONSUMER)
        self.run_here("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.run_here("cmake", "--build", "build")
        lines = self.run_here("build/example", server.grpc, *program.JAZZ_FANS).splitlines()
        self.assertIn("jazz-", lines[0])


if __name__ == "__main__":
    unittest.main()

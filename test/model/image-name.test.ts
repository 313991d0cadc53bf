import { expect, test } from "vitest";
import { dockerImage, isSameImage, parseImage, shortImage } from "../../src/model/image-name.ts";

const [DIGEST, OTHER] = ["a", "b"].map((digit) => `sha256:${digit.repeat(64)}`);

test.each([
  ["acme.io#team/engine:v1", "acme.io/team/engine:v1"],
  [`acme.io#team/engine:${DIGEST}`, `acme.io/team/engine@${DIGEST}`],
  [`acme/engine:${DIGEST}`, `acme/engine@${DIGEST}`],
  [`acme/engine:v1@${DIGEST}`, `acme/engine:v1@${DIGEST}`],
])("Docker spells %s as %s", (enroot, docker) => {
  expect(dockerImage(enroot)).toBe(docker);
  expect(parseImage(enroot)).toEqual(parseImage(docker));
  expect(parseImage(enroot)).toBeDefined();
});

test("the short name leaves out Docker Hub only", () => {
  expect(["registry-1.docker.io#acme/engine:v1", "acme.io#engine:v1"].map(shortImage)).toEqual([
    "acme/engine:v1",
    "acme.io/engine:v1",
  ]);
});

test.each([
  [`acme/engine:${DIGEST}`, `acme/engine:v1@${DIGEST}`, true],
  [`acme/engine:v1@${OTHER}`, `acme/engine:v1@${DIGEST}`, false],
  ["acme.io#engine:v1", `acme.io/engine:v1@${DIGEST}`, true],
  ["acme/engine:v1", "acme/engine:v2", false],
])("%s and %s are one image: %s", (a, b, expected) => {
  expect(isSameImage(a, b)).toBe(expected);
});

// Turns a species' look into a body: a plain one of the plan that it names, or a built-in one with changes.

import { darker, lighter } from "viewer/art/colour.js";
import { beast } from "viewer/art/plans/beast.js";
import { biped } from "viewer/art/plans/biped.js";
import { bird } from "viewer/art/plans/bird.js";
import { cube, drifter, fish, grub, spider } from "viewer/art/plans/small-fry.js";
import { all, patch, unpainted } from "viewer/art/trims.js";
import { bodyTrim, headTrim } from "viewer/art/trims-of-look.js";
import { lookUp } from "viewer/maths.js";

/** @import { Eyes } from "viewer/art/face.js" */
/** @import { Beast } from "viewer/art/plans/beast.js" */
/** @import { Biped } from "viewer/art/plans/biped.js" */
/** @import { Bird } from "viewer/art/plans/bird.js" */
/** @import { Oddity } from "viewer/art/plans/oddities.js" */
/** @import { Fry } from "viewer/art/plans/small-fry.js" */
/** @import { Plan } from "viewer/art/species.js" */
/** @import { SpeciesLook } from "viewer/looks.js" */

/** Beside a plan's usual length. */
const LEGS = { short: 0.5, medium: 1, long: 1.75 };
const BEAST_TAILS = /** @type {const} */ ({ thin: "whip", bushy: "brush", thick: "taper", stub: "puff" });

/** @param {SpeciesLook} look @param {Eyes} [eyes] */
const eyesOf = ({ colours }, eyes) => (colours?.eyes ? { ...eyes, iris: colours.eyes } : eyes);

/** @param {SpeciesLook} look @param {number} usual */
const legsOf = ({ legs }, usual) => legs && usual * LEGS[legs];

/** A new coat takes the old one's other colours with it, or a corgi would have a wolf's grey ears. */
const inCoat = (/** @type {Beast} */ old, /** @type {string} */ coat) => ({
  ...old,
  ...Object.fromEntries(["face", "bib", "muzzle", "limbs", "paws", "points", "tip"].map((key) => [key, undefined])),
  coat,
  mane: old.mane && darker(coat, 0.35),
});

/** @param {SpeciesLook} look @param {Beast} base */
function restyleBeast(look, base) {
  const { colours: { coat, belly, face, paws, accent } = {}, markings, ears, tail, extras = [] } = look;
  const old = coat ? inCoat(base, coat) : base;
  const inherit = coat || markings ? unpainted : all;
  const [length, girth] = old.legs ?? [0.2, 0.062];
  const underside = belly ? [1, -1].map((side) => patch(side * 1.4, -0.75, [1, 0.55], belly)) : [];
  return beast({
    ...old,
    face: face ?? old.face,
    bib: belly ?? old.bib,
    paws: paws ?? old.paws,
    points: accent ?? old.points,
    tip: accent ?? old.tip,
    mane: old.mane && (accent ?? old.mane),
    spines: extras.includes("spines") ? (accent ?? darker(old.coat, 0.3)) : undefined,
    ears: ears === "none" ? undefined : (ears ?? old.ears),
    tail: tail ? lookUp(BEAST_TAILS, tail) : old.tail,
    legs: [legsOf(look, 0.2) ?? length, girth],
    eyes: eyesOf(look, old.eyes),
    onBack: all(inherit(old.onBack), ...underside, bodyTrim(look, old.coat, "level")),
    onHead: all(inherit(old.onHead), headTrim({ ...look, ears: "none" }, old.coat)),
  });
}

/** @param {SpeciesLook} look @param {Bird} old */
function restyleBird(look, old) {
  const { colours: { coat, belly, face, paws, accent } = {}, extras = [] } = look;
  const plumage = coat ?? old.plumage;
  const feathers = accent ?? (coat && darker(coat, 0.25));
  // It has wings already.
  const wingless = { ...look, extras: extras.filter((extra) => extra !== "wings") };
  return bird({
    ...old,
    plumage,
    wing: feathers ? [darker(plumage, 0.1), lighter(feathers, 0.25), feathers] : old.wing,
    crest: feathers ?? old.crest,
    face,
    feet: paws,
    legs: legsOf(look, 0.13),
    tail: look.tail,
    eyes: eyesOf(look),
    onBack: all(belly ? patch(0, -0.15, [0.8, 0.85], belly) : false, bodyTrim(wingless, plumage, "upright")),
    onHead: headTrim(look, plumage),
  });
}

/** @param {SpeciesLook} look @param {Biped} old */
function restyleBiped(look, old) {
  const { colours: { coat: skin = old.skin, belly, face, paws, accent } = {}, tail } = look;
  return biped({
    ...old,
    skin,
    face,
    hands: paws,
    shoes: paws ?? old.shoes,
    legs: legsOf(look, 0.46) ?? old.legs,
    tail: tail && tail !== "none" ? { sort: tail, tip: accent } : undefined,
    eyes: eyesOf(look, old.eyes),
    onBack: all(old.onBack, belly ? patch(0, -0.05, [0.7, 0.7], belly) : false, bodyTrim(look, skin, "upright")),
    onHead: all(old.onHead, headTrim(look, skin)),
  });
}

/** @param {(fry: Fry) => Plan} plan @returns {(look: SpeciesLook, old: Fry) => Plan} */
const restyleFry = (plan) => (look, old) => {
  const { coat, belly, face, paws, accent } = look.colours ?? {};
  const skin = coat ?? old.skin;
  const isSquare = plan === cube || old.isSquare;
  return plan({
    ...old,
    skin,
    belly,
    face,
    feet: paws,
    fins: accent ?? (coat ? undefined : old.fins),
    legs: legsOf(look, 1),
    tail: look.tail,
    eyes: eyesOf(look, old.eyes),
    onBack: all(old.onBack, bodyTrim(look, skin, isSquare ? "square" : "level")),
    onHead: all(old.onHead, headTrim(look, skin, isSquare)),
  });
};

/** @type {Record<NonNullable<Plan["made"]>["plan"], (look: SpeciesLook, traits: any) => Plan>} */
const RESTYLE = {
  beast: restyleBeast,
  bird: restyleBird,
  biped: restyleBiped,
  fish: restyleFry(fish),
  spider: restyleFry(spider),
  grub: restyleFry(grub),
  cube: restyleFry(cube),
  drifter: restyleFry(drifter),
  oddity: ({ colours }, /** @type {Oddity} */ { build, skin }) => ({
    build: (m, pose) => build(m, pose, colours?.coat ?? skin),
  }),
};

/**
 * @param {SpeciesLook} look
 * @param {Plan | undefined} builtIn The body of the species, or of the one that it is like.
 * @param {string} colour For a plain body, if the look gives it no coat.
 * @returns {Plan}
 */
export function restyle(look, builtIn, colour) {
  if (!look.plan && builtIn) {
    return builtIn.made ? { ...builtIn, ...RESTYLE[builtIn.made.plan](look, builtIn.made.traits) } : builtIn;
  }
  // What has no ears is taken for a reptile, with nostrils in place of a nose.
  const head = look.ears === "none" ? { snout: [0.5, 0.5], neck: 0.08, eyes: { level: 0.25 } } : { ears: "round" };
  const plain = {
    beast: { coat: colour, tail: "whip", ...head },
    bird: { plumage: colour, wing: [colour, lighter(colour), darker(colour)], crest: darker(colour) },
    biped: { skin: colour, legs: 0.34, girth: 0.28 },
  };
  const plan = look.plan ?? "beast";
  return RESTYLE[plan](look, lookUp(plain, plan) ?? { skin: colour });
}

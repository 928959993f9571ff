// Tells "Anna Quill" from "Wedding Planning" where no markup does. Names that are also common words are left out.
import { setOf, squeeze } from '../page/words.ts';
import { isFullName } from './names.ts';

const GIVEN_NAMES =
  setOf(`aaron achim adam adrian agnes agnieszka ahmed ahmet alain alan albert alberto alejandro alessandro alex
  alexander alexandra alexandre alfred ali alice alicia alina alison amanda amit amy ana anders andré andrea andreas
  andrew andrzej andy angela angelika anita anja anke ann anna anne annette annika anthony antje antoine anton antonia
  antonio armin arne arthur ashley astrid axel barbara bastian beate ben benedikt benjamin bernard bernd bernhard bettina
  bianca birgit björn bob boris brian brigitte britta bruno carina carl carla carlos carmen carol carola carolin caroline
  carsten catherine charles charlotte chiara chris christa christian christiane christina christine christoph christophe
  christopher claire clara claude claudia claus clemens corinna cornelia craig cristina dagmar dan daniel daniela
  danielle dave david deborah denis denise dennis detlef diana diego dieter dirk dominik dominique doris eduardo edward
  elena elisa elisabeth elizabeth elke ellen emily emma eric erik erika erin esther eva fabian fatima felix fernando
  florian francesca francesco francisco françois frank franz franziska frédéric friedrich gabriel gabriele gary georg
  george gerald gerd gerhard giovanni giulia giuseppe greg gregor guido guillaume günter günther hanna hannah hannes hans
  harald harry hartmut heather heidi heike heiko heiner heinrich heinz helen helena helga helmut hendrik henning henrik
  henry herbert hermann holger horst ian ines inga ingo ingrid irene iris isabel isabelle ivan jack jacob jacques jakob
  james jan jana jane janina jasmin jason javier jean jeff jeffrey jennifer jenny jens jeremy jessica jill jim joachim
  joanna joão jochen joe johan johann johanna johannes john jon jonas jonathan jörg jorge jörn josé josef joseph josh
  joshua juan judith julia julian juliane julie julien jürgen justin jutta kai karen karin karl karsten katarzyna kate
  katharina katherine kathrin kathryn katie katja katrin keith kelly kerstin kevin kim kirsten klaus konstantin kristen
  kristin kristina kurt kyle lara lars laura lauren laurent lea lena leon leonardo leonie linda lisa lorenzo lothar louis
  louise luca lucas lucy luis luisa lukas luke lutz maik maike malte manfred manuel manuela marc marcel marcin marco
  marcus margaret maria maría marie marina mario marion marius mark marko markus marta martin martina mary mathias matt
  matteo matthew matthias max maximilian megan mehmet meike melanie melissa michael michaela michel michelle miguel mike
  miriam mohamed mohammed monika moritz muhammad mustafa nadine nadja nancy natalia natalie nathalie nathan neil nicholas
  nick nico nicola nicolas nicole niklas nils nina nora norbert olaf olga oliver olivia olivier pablo paolo pascal
  patricia patrick paul paula paulo pedro peter petra philip philipp philippe pia pierre piotr priya rachel rafael rahul
  rainer ralf ralph rebecca regina reinhard renate rené ricardo richard rita rob robert roberto robin roger roland rolf
  rudolf ruth ryan sabine sabrina sam samantha samuel sandra sara sarah sascha scott sean sebastian sébastien sergio
  silke silvia simon simone sofia sonja sophia sophie sören stefan stefanie stefano steffen stephan stéphane stephanie
  stephen steve steven susan susanne sven svenja sylvia tanja teresa theresa thierry thomas thorsten till tim timo
  timothy tina tobias tom tomasz tony torsten udo ulf ulrich ulrike ursula uta ute uwe valentin vanessa vera verena
  veronika victor victoria vincent volker walter werner william wolfgang yvonne`);

/** Much that is not a person is named after one. */
const NAMED_AFTER =
  /(?:stra(?:ß|ss)e|str\.|platz|weg|schule|stiftung|verlag|institute?|university|school|foundation|street|award|preis|blog|photography|fotografie|\b(?:corp|inc|ltd|llc|gmbh|group|company|media|studios?)\.?)$/i;

export const withoutTitles = (name: string): string => name.replace(/^(?:(?:Dr|Prof)\.? )+/, '');

/** Whether it is a full name that starts with a common given name. */
export function isPerson(text: string): boolean {
  const name = withoutTitles(text);
  const given = squeeze(name.split(/[ -]/, 1)[0] ?? '');
  const isKnown = GIVEN_NAMES.has(given) || GIVEN_NAMES.has(given.normalize('NFD').replace(/[\u0300-\u036f]/g, ''));
  return isKnown && isFullName(name) && !NAMED_AFTER.test(name);
}
